//! Names as 64-bit hashes, so that threads share them without a table or a lock.

/// An identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(u64);

impl Symbol {
    pub(crate) const fn of(text: &str) -> Self {
        Self::of_bytes(text.as_bytes())
    }

    /// FNV-1a.
    const fn of_bytes(bytes: &[u8]) -> Self {
        let (mut hash, mut i) = (0xcbf2_9ce4_8422_2325_u64, 0);
        while i < bytes.len() {
            hash = (hash ^ bytes[i] as u64).wrapping_mul(0x0100_0000_01b3);
            i += 1;
        }
        Self(hash)
    }
}

/// The qualified name of a class or a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClassId(u64);

impl ClassId {
    /// The unnamed package.
    pub(super) const ROOT: Self = Self(0);
    /// Holds the classes whose package is not known.
    pub(super) const UNRESOLVED: Self = Self::of("?");
    pub(super) const JAVA_LANG: Self = Self::of("java.lang");
    pub(crate) const OBJECT: Self = Self::of("java.lang.Object");
    pub(crate) const STRING: Self = Self::of("java.lang.String");

    /// The class with this dotted name, such as `java.util.Map.Entry`.
    pub(crate) const fn of(dotted: &str) -> Self {
        let (mut id, mut rest, mut i) = (Self::ROOT, dotted.as_bytes(), 0);
        while i < rest.len() {
            if rest[i] == b'.' {
                let (head, tail) = rest.split_at(i);
                id = id.child(Symbol::of_bytes(head));
                (rest, i) = (tail.split_at(1).1, 0);
            } else {
                i += 1;
            }
        }
        id.child(Symbol::of_bytes(rest))
    }

    /// The member class or subpackage called `name`.
    pub(super) const fn child(self, name: Symbol) -> Self {
        let mixed = (self.0.rotate_left(23) ^ name.0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(mixed ^ (mixed >> 32))
    }

    /// The local or anonymous class declared at byte `offset` within this class.
    pub(super) const fn local(self, offset: u32) -> Self {
        self.child(Symbol(offset as u64))
    }
}
