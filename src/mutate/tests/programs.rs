//! Random Java programs for property tests. They compile and end, and log each value with its static type.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// For each letter, what `$` before it can become: first without nesting, then with it.
/// `#` is a number that no other expansion has, which keeps names apart.
const GRAMMAR: &[(char, &[&str], &[&str])] = &[
    (
        'I',
        &["n", "i", "0", "1", "-3", "LIMIT", "i++", "--i", "cells[1]", "s.length()"],
        &[
            "$I + $I",
            "($I - ($I))",
            "$I * ($I)",
            "($I) / ($I | 1)",
            "($I) % 3",
            "($I >> 1)",
            "(-($I))",
            "($B ? $I : $I)",
            "(i += $I)",
            "(int) ($D)",
            "($C + 1)",
            "(boxed + 1)",
            "noted($I)",
            "Math.max($I, $I)",
            "(switch (($I) % 3) { case 0 -> $I; case 1 -> { yield $I; } default -> noted($I); })",
        ],
    ),
    ('L', &["l", "1L", "Long.MAX_VALUE"], &["($L + $I)", "($L << ($I))", "($B ? $L : $I)", "(l -= $L)"]),
    ('D', &["d", "0.1f", "16777216f", "Double.NaN", "-0.0"], &["($D * $L)", "($D / ($I))", "($B ? $D : $C)"]),
    ('C', &["c", "'a'", "c++"], &["(char) ($I)", "($B ? c : 66)", "(c += $I)"]),
    (
        'B',
        &["flag", "true", "(n > 0)", "(boxed == null)"],
        &[
            "($I < $I)",
            "($L >= $I)",
            "($D <= $D)",
            "($I > $D)",
            "($I == $C)",
            "($B && $B)",
            "($B || $B)",
            "($B ^ $B)",
            "!$B",
            "$S.isEmpty()",
            "($O instanceof Integer p# && p# > $I)",
        ],
    ),
    ('S', &["s", "\"größe\"", "\"\""], &["($S + $C)", "($I + $S)", "($S + $O)", "($B ? $S : \"\" + $D)", "$S.trim()"]),
    ('O', &["((Object) boxed)", "((Object) s)"], &["((Object) ($B ? boxed : null))", "((Object) ($B ? $I : $D))"]),
    ('V', &["$I", "$L", "$D", "$C", "$B", "$S", "$O"], &["$B ? boxed : small", "$B ? small : 1", "$I", "$D", "$B"]),
    (
        'X',
        &["see($V);", "i = $I;", "small += $I;", "cells[$I & 1] = $I;", "s = $S;", "flag = $B;", "small = 1 + 2;"],
        &[
            "see($V);",
            "if ($B) {\n$X} else $X",
            "if ($B) return $V;",
            "if ($B && n == 2) throw new IllegalStateException();",
            "{ Long v# = $B ? null : (Long) l; Object w# = $V; var x# = $V; see(v#); see(w#); see(x#); }",
            "{ final int k# = 100; byte b# = k#; char[] a# = {65, $C}; see(b#); see(a#[1]); }",
            "for (int j# = 0; j# < 2; j#++, i = $I) {\n$X$X}",
            "out#: for (int e# : cells) { // a comment\nif ($B) continue out#;\n$X}",
            "{ int left# = 2; while (left#-- > 0) {\n$Xif ($B) { see(left#); break; } } }",
            "switch (($I) % 3) {\ncase 0: $Xcase 1: $Xbreak;\ndefault: $X}",
            "see(switch ($S) { case \"\" -> $O; default -> $V; });",
            "try {\n$X} catch (RuntimeException e#) { see($S); } finally { see($V); }",
            "see(((java.util.function.Supplier<Object>) () -> $V).get());",
            "see(new Object() { int get() { return $I; } }.get());",
        ],
    ),
];

/// What the methods work on.
const STATE: &str = r#"
    static final int LIMIT = 2;
    static final StringBuilder log = new StringBuilder();
    static int i; static long l; static double d; static char c; static byte small; static boolean flag;
    static String s; static Integer boxed; static int[] cells;
    public static Object reset(int n) {
        i = n; l = 16777217L * n; d = n / 2.0; c = 'c'; small = (byte) n; flag = n > 1;
        s = n < 1 ? "" : " s"; boxed = n == 0 ? null : n; cells = new int[] {n, 3};
        log.setLength(0);
        return log;
    }
    public static String state() { return java.util.Arrays.asList(i, l, d, c, small, flag, s, cells[0], cells[1]) + ""; }
    static int noted(int value) { see(value); return value; }
    static void see(byte value) { log.append(" byte ").append(value); }
    static void see(char value) { log.append(" char ").append(value); }
    static void see(int value) { log.append(" int ").append(value); }
    static void see(long value) { log.append(" long ").append(value); }
    static void see(float value) { log.append(" float ").append(value); }
    static void see(double value) { log.append(" double ").append(value); }
    static void see(Object value) { log.append(value == null ? null : value.getClass()).append(value); }
"#;

/// A class around methods that [`Programs`] wrote.
pub(crate) fn class(name: &str, methods: &str) -> String {
    format!("public class {name} {{{STATE}{methods}}}\n")
}

pub(crate) fn method(name: &str, statements: &[String]) -> String {
    format!("public static Object {name}(int n) {{\n{}return i;\n}}\n", statements.concat())
}

/// Writes the same code for the same seed.
pub(crate) struct Programs {
    random: ChaCha8Rng,
    expansions: usize,
}

impl Programs {
    pub(crate) fn new(seed: u64) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed), expansions: 0 }
    }

    pub(crate) fn method(&mut self, name: &str) -> String {
        method(name, &self.statements())
    }

    pub(crate) fn statements(&mut self) -> Vec<String> {
        (0..self.random.gen_range(2..5)).map(|_| self.expand('X', 3)).collect()
    }

    fn expand(&mut self, letter: char, depth: u32) -> String {
        let &(_, flat, nested) = GRAMMAR.iter().find(|rule| rule.0 == letter).unwrap();
        let choices = if depth > 0 && self.random.gen_bool(0.75) { nested } else { flat };
        self.expansions += 1;
        let template = choices.choose(&mut self.random).unwrap().replace('#', &self.expansions.to_string());
        let mut parts = template.split('$');
        let mut code = parts.next().unwrap().to_owned();
        for part in parts {
            code += &self.expand(part.chars().next().unwrap(), depth.saturating_sub(1));
            code += &part[1..];
        }
        if letter == 'X' { code + "\n" } else { code }
    }
}
