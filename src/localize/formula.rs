//! The 34 spectrum formulae of Li and Zhang's TraPT, and the one inside MUSE.

use super::Tally;

/// How many failing and passing tests do (`e`) and do not (`n`) interact with an element.
#[derive(Clone, Copy, Debug)]
struct Counts {
    ef: f64,
    ep: f64,
    nf: f64,
    np: f64,
    f: f64,
    p: f64,
}

/// A division in which a zero denominator counts as one half: nothing over nothing is 0, and anything else over
/// nothing is finite, yet more than over any count.
fn over(numerator: f64, denominator: f64) -> f64 {
    numerator / if denominator == 0.0 { 0.5 } else { denominator }
}

macro_rules! formulae {
    ($counts:pat, $($variant:ident $name:literal => $value:expr,)*) => {
        /// Turns the tests that interact with an element into its suspiciousness.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Formula {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl Formula {
            /// Every formula. The last is [`Self::Muse`].
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name in `--technique`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            fn of(self, $counts: Counts) -> f64 {
                match self {
                    $(Self::$variant => $value,)*
                }
            }
        }
    };
}

formulae! {
    Counts { ef, ep, nf, np, f, p },
    Tarantula "tarantula" => over(over(ef, f), over(ef, f) + over(ep, p)),
    Ochiai "ochiai" => over(ef, (f * (ef + ep)).sqrt()),
    Jaccard "jaccard" => over(ef, f + ep),
    Ample "ample" => (over(ef, f) - over(ep, p)).abs(),
    RussellRao "russell-rao" => over(ef, f + p),
    Hamann "hamann" => over(ef + np - ep - nf, f + p),
    SorensenDice "sorensen-dice" => over(2.0 * ef, 2.0 * ef + ep + nf),
    Dice "dice" => over(2.0 * ef, f + ep),
    Kulczynski1 "kulczynski1" => over(ef, nf + ep),
    Kulczynski2 "kulczynski2" => (over(ef, f) + over(ef, ef + ep)) / 2.0,
    SimpleMatching "simple-matching" => over(ef + np, f + p),
    Sokal "sokal" => over(2.0 * (ef + np), 2.0 * (ef + np) + nf + ep),
    M1 "m1" => over(ef + np, nf + ep),
    M2 "m2" => over(ef, ef + np + 2.0 * nf + 2.0 * ep),
    RogersTanimoto "rogers-tanimoto" => over(ef + np, ef + np + 2.0 * nf + 2.0 * ep),
    Goodman "goodman" => over(2.0 * ef - nf - ep, 2.0 * ef + nf + ep),
    Hamming "hamming" => ef + np,
    Euclid "euclid" => (ef + np).sqrt(),
    Overlap "overlap" => over(ef, ef.min(ep).min(nf)),
    Anderberg "anderberg" => over(ef, ef + 2.0 * nf + 2.0 * ep),
    Ochiai2 "ochiai2" => over(ef * np, ((ef + ep) * (nf + np) * (ef + np) * (nf + ep)).sqrt()),
    Zoltar "zoltar" => over(ef, f + ep + over(10_000.0 * nf * ep, ef)),
    Wong1 "wong1" => ef,
    Wong2 "wong2" => ef - ep,
    Wong3 "wong3" => ef - match ep {
        ..=2.0 => ep,
        ..=10.0 => 2.0 + 0.1 * (ep - 2.0),
        _ => 2.8 + 0.01 * (ep - 10.0),
    },
    Er1a "er1a" => if nf > 0.0 { -1.0 } else { np },
    Er1b "er1b" => ef - ep / (p + 1.0),
    Er5c "er5c" => if nf > 0.0 { 0.0 } else { 1.0 },
    Gp02 "gp02" => 2.0 * (ef + p.sqrt()) + ep.sqrt(),
    Gp03 "gp03" => (ef * ef - ep.sqrt()).abs().sqrt(),
    Gp13 "gp13" => ef * (1.0 + over(1.0, 2.0 * ep + ef)),
    Gp19 "gp19" => ef * (ep - ef + f - p).abs().sqrt(),
    Sbi "sbi" => over(ef, ef + ep),
    DStar "dstar" => over(ef * ef, ep + nf),
    Muse "muse" => ef - f * over(ep, p),
}

impl Formula {
    /// The 34 that TraPT uses.
    pub(crate) const TRAPT: &[Self] = Self::ALL.split_at(Self::ALL.len() - 1).0;

    /// The formula of this name, or of another name that the literature has for it.
    pub fn named(name: &str) -> Option<Self> {
        let plain = |name: &str| name.to_lowercase().replace(['-', '_'], "").replace('ø', "o");
        match plain(name).as_str() {
            "op2" => Some(Self::Er1b),
            "barinel" => Some(Self::Sbi),
            "dstar2" => Some(Self::DStar),
            wanted => Self::ALL.iter().copied().find(|formula| plain(formula.name()) == wanted),
        }
    }

    /// The suspiciousness of an element that `interacting` of `all` tests interact with. It is always finite.
    pub fn score(self, interacting: Tally, all: Tally) -> f64 {
        let (ef, ep) = (interacting.failing as f64, interacting.passing as f64);
        let (f, p) = (ef.max(all.failing as f64), ep.max(all.passing as f64));
        self.of(Counts { ef, ep, nf: f - ef, np: p - ep, f, p })
    }
}
