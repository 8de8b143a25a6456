//! Overload resolution and the result types of calls. Where two methods stay possible, they must agree.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::class::{CONSTRUCTOR, Classes, Free, Method};
use super::{ClassId, Symbol, Type};

/// A call whose method was found.
pub(super) struct Call<'c> {
    pub result: Type,
    /// What it declares to throw, if the possible methods agree on that.
    pub throws: Option<&'c [Type]>,
    /// Whether no other method could take these arguments if one of them were `null`.
    pub is_sole: bool,
}

/// The methods with one name that a receiver has.
pub(super) struct Overloads<'c> {
    classes: Classes<'c>,
    methods: SmallVec<[(ClassId, &'c Method); 8]>,
    /// False when a supertype is out of sight, and may hold more.
    is_complete: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    Maybe,
    Yes,
}

/// The three rounds in which the language looks for a method.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Strict,
    Boxing,
    Varargs,
}

impl<'c> Overloads<'c> {
    pub(super) fn find(classes: Classes<'c>, id: ClassId, name: Symbol) -> Self {
        let mut lineage = classes.lineage(id);
        if name == CONSTRUCTOR {
            lineage.classes.truncate(1);
            lineage.missing.clear();
        } else {
            lineage.classes.extend(classes.get(ClassId::OBJECT).map(|object| (ClassId::OBJECT, object)));
        }
        let mut found = Self { classes, methods: SmallVec::new(), is_complete: lineage.missing.is_empty() };
        // A visitor can have hundreds of overloads, too many to compare each with each at every call.
        let mut by_erasure: FxHashMap<SmallVec<[_; 4]>, SmallVec<[usize; 2]>> = FxHashMap::default();
        for (owner, class) in lineage.classes {
            for method in class.methods_named(name).filter(|method| owner == id || !method.is_private) {
                let alike = by_erasure.entry(method.parameters.iter().map(Type::erasure).collect()).or_default();
                let same = alike.iter().find(|&&at| same_parameters(found.methods[at].1, method));
                match same.map(|&at| &mut found.methods[at]) {
                    None => {
                        alike.push(found.methods.len());
                        found.methods.push((owner, method));
                    }
                    Some(known) if classes.is_subclass(owner, known.0) == Some(true) && known.0 != owner => {
                        *known = (owner, method);
                    }
                    Some(_) => {}
                }
            }
        }
        found
    }

    pub(super) fn is_empty(&self) -> bool {
        self.methods.is_empty()
    }

    /// Adds methods of the same name that are imported from another class.
    pub(super) fn joined(mut self, other: Self) -> Self {
        self.methods.extend(other.methods);
        Self { is_complete: self.is_complete && other.is_complete, ..self }
    }

    /// The parameters of each method that takes `count` arguments and is in sight of the file, as seen on `receiver`.
    pub(crate) fn signatures(&self, receiver: &Type, free: Free, count: usize) -> impl Iterator<Item = Vec<Type>> {
        let in_sight = self.methods.iter().filter(|it| !it.1.is_private || self.classes.own.contains_key(&it.0));
        let phases =
            in_sight.flat_map(|&(owner, method)| [Phase::Strict, Phase::Varargs].map(|it| (owner, method, it)));
        phases.filter(move |&(_, method, phase)| takes_count(method, phase, count)).map(
            move |(owner, method, phase)| {
                let value = |name, variable: &Type| match method.variables.iter().any(|own| own.0 == name) {
                    true => Type::Unknown,
                    false => self.classes.argument_of(receiver, owner, name, variable, free),
                };
                let seen = |position| match parameter(method, phase, position) {
                    Type::Variable(name, bound) if method.variables.iter().any(|own| own.0 == *name) => {
                        Type::class(*bound)
                    }
                    ty => ty.substituted(&value),
                };
                (0..count).map(seen).collect()
            },
        )
    }

    /// `explicit` are the type arguments written at the call, if any.
    pub(super) fn call(&self, receiver: &Type, free: Free, explicit: &[Type], arguments: &[Type]) -> Option<Call<'c>> {
        let mut possible: SmallVec<[(ClassId, &Method, Phase, Fit); 4]> = SmallVec::new();
        for phase in [Phase::Strict, Phase::Boxing, Phase::Varargs] {
            let fits =
                self.methods.iter().map(|&(owner, method)| (owner, method, phase, self.fit(method, phase, arguments)));
            possible.extend(fits.filter(|candidate| candidate.3 != Fit::No));
            if possible.iter().any(|candidate| candidate.3 == Fit::Yes) {
                break;
            }
        }
        let certain: SmallVec<[_; 4]> = possible.iter().copied().filter(|candidate| candidate.3 == Fit::Yes).collect();
        if certain.is_empty() && !self.is_complete {
            return None;
        }
        possible.retain(|&mut (_, method, phase, _)| {
            !certain.iter().any(|best| best.2 == phase && self.beats(best.1, method) && !self.beats(method, best.1))
        });
        let mut results = possible.iter().map(|&(owner, method, phase, _)| {
            let value = |name, variable: &Type| match method.variables.iter().position(|own| own.0 == name) {
                Some(position) if position < explicit.len() => explicit[position].clone(),
                Some(_) => self.infer(name, method, phase, arguments),
                None => self.classes.argument_of(receiver, owner, name, variable, free),
            };
            method.result.substituted(&value).read().bounded()
        });
        let result = results.next()?;
        let throws = &possible[0].1.throws;
        let takes = |method: &Method| method.is_varargs || method.parameters.len() == arguments.len();
        Some(Call {
            result: if results.all(|other| other == result) { result } else { Type::Unknown },
            throws: possible.iter().all(|other| other.1.throws == *throws).then_some(throws),
            is_sole: self.is_complete
                && !possible[0].1.is_varargs
                && self.methods.iter().filter(|known| takes(known.1)).count() == 1,
        })
    }

    fn fit(&self, method: &Method, phase: Phase, arguments: &[Type]) -> Fit {
        if !takes_count(method, phase, arguments.len()) {
            return Fit::No;
        }
        let each = arguments
            .iter()
            .enumerate()
            .map(|(i, argument)| self.converts(argument, parameter(method, phase, i), phase));
        each.min().unwrap_or(Fit::Yes)
    }

    fn converts(&self, from: &Type, to: &Type, phase: Phase) -> Fit {
        let verdict = |fits| if fits { Fit::Yes } else { Fit::No };
        match (from, to) {
            (Type::Unknown, _) | (_, Type::Unknown) => Fit::Maybe,
            (Type::Primitive(from), Type::Primitive(to)) => verdict(from.widens_to(*to)),
            (Type::Primitive(_), _) | (_, Type::Primitive(_)) if phase == Phase::Strict => Fit::No,
            (Type::Primitive(from), _) => self.converts(&from.boxed(), to, phase),
            (Type::Variable(..), Type::Primitive(_)) => Fit::Maybe,
            (_, Type::Primitive(to)) => verdict(from.unboxed().is_some_and(|from| from.widens_to(*to))),
            (Type::Null, _) | (_, Type::Class(ClassId::OBJECT, _)) => Fit::Yes,
            (Type::Array(from), Type::Array(to)) if from.primitive().is_some() && to.primitive().is_some() => {
                verdict(from == to)
            }
            (Type::Array(from), Type::Array(to)) => self.converts(from, to, Phase::Strict),
            (_, Type::Array(_)) => Fit::No,
            (Type::Array(_), _) => {
                let arrays = const {
                    [ClassId::OBJECT, ClassId::of("java.io.Serializable"), ClassId::of("java.lang.Cloneable")]
                };
                verdict(to.erasure().is_some_and(|id| arrays.contains(&id))).min(Fit::Maybe)
            }
            _ => match from.erasure().zip(to.erasure()).and_then(|(from, to)| self.classes.is_subclass(from, to)) {
                // Type arguments and bounds beyond the first are not checked.
                Some(true) if to.arguments().is_empty() && matches!(to, Type::Class(..)) || from == to => Fit::Yes,
                Some(false) if !matches!(from, Type::Variable(..)) => Fit::No,
                _ => Fit::Maybe,
            },
        }
    }

    /// Whether `method` is at least as specific as `other`.
    fn beats(&self, method: &Method, other: &Method) -> bool {
        let mut pairs = method.parameters.iter().zip(&other.parameters);
        method.parameters.len() == other.parameters.len()
            && pairs.all(|(own, theirs)| self.converts(own, theirs, Phase::Strict) == Fit::Yes)
    }

    /// The value of a method's type variable, if all the arguments that bear on it agree.
    fn infer(&self, name: Symbol, method: &Method, phase: Phase, arguments: &[Type]) -> Type {
        let each = arguments.iter().enumerate();
        let mut values = each.filter_map(|(i, argument)| self.bind(name, parameter(method, phase, i), argument));
        values.next().filter(|first| values.all(|other| other == *first)).unwrap_or_default()
    }

    /// What passing `argument` for `parameter` makes of a variable; `None` if it does not occur there.
    fn bind(&self, name: Symbol, parameter: &Type, argument: &Type) -> Option<Type> {
        match (parameter, argument) {
            (Type::Variable(own, _), _) if *own != name => None,
            (Type::Variable(..), Type::Null) => None,
            (Type::Variable(..), Type::Primitive(primitive)) => Some(primitive.boxed()),
            (Type::Variable(..), _) => Some(argument.clone().read()),
            (Type::Array(parameter), Type::Array(argument)) => self.bind(name, parameter, argument),
            (Type::Array(parameter), _) => self.bind(name, parameter, &Type::Unknown),
            (Type::Wildcard(bound), _) => self.bind(name, bound, argument),
            (Type::Class(id, Some(parameters)), _) => {
                let seen = self.classes.as_super(argument, *id, Free::Forget).unwrap_or_default();
                let given = |i| seen.arguments().get(i).unwrap_or(&Type::Unknown);
                parameters.iter().enumerate().find_map(|(i, parameter)| self.bind(name, parameter, given(i)))
            }
            _ => None,
        }
    }
}

fn takes_count(method: &Method, phase: Phase, count: usize) -> bool {
    match phase {
        Phase::Varargs => method.is_varargs && count + 1 >= method.parameters.len(),
        _ => count == method.parameters.len(),
    }
}

fn parameter(method: &Method, phase: Phase, position: usize) -> &Type {
    match method.parameters.split_last() {
        Some((Type::Array(element), fixed)) if phase == Phase::Varargs && position >= fixed.len() => element,
        _ => method.parameters.get(position).unwrap_or(&Type::Unknown),
    }
}

fn same_parameters(a: &Method, b: &Method) -> bool {
    let same = |(a, b): (&Type, &Type)| a == b || a.erasure().is_some_and(|id| b.erasure() == Some(id));
    a.parameters.len() == b.parameters.len() && a.parameters.iter().zip(&b.parameters).all(same)
}
