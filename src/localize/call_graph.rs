//! Which of the reached methods call which, going by names and numbers of arguments.

use std::collections::{BTreeSet, HashMap};

use super::evidence::MethodFacts;
use super::words::class_and_member;
use crate::java::{Field, Kind, Node};

/// The methods that a failing test reaches, by name: the position of each, and its parameters' types.
pub(super) struct Callees(HashMap<String, Vec<(usize, Vec<String>)>>);

impl Callees {
    pub(super) fn among(methods: &[MethodFacts]) -> Self {
        let mut by_name: HashMap<String, Vec<_>> = HashMap::new();
        for (at, method) in methods.iter().enumerate().filter(|(_, method)| method.reach.failing > 0) {
            if let Some((_, parameters)) = method.name.trim_end_matches(')').split_once('(') {
                let parameters = parameters.split_terminator(',').map(str::to_owned).collect();
                by_name.entry(class_and_member(&method.name).1.to_owned()).or_default().push((at, parameters));
            }
        }
        Self(by_name)
    }

    /// Those that `node` may call, if it is a call in the class with this simple name.
    pub(super) fn of(&self, node: Node<'_>, class: &str) -> BTreeSet<usize> {
        let name = match node.kind() {
            Kind::MethodInvocation => node.field(Field::Name).map(Node::text),
            Kind::MethodReference => node.tokens().next_back().map(Node::text),
            Kind::ObjectCreationExpression => {
                let written = node.field(Field::Type).map(Node::text);
                written.and_then(|ty| ty.split('<').next()?.rsplit('.').next())
            }
            Kind::ExplicitConstructorInvocation => node.text().starts_with("this").then_some(class),
            _ => None,
        };
        let arguments = node.field(Field::Arguments).map(|list| list.named_children().count());
        let fits = |parameters: &[String]| {
            let may_vary = parameters.last().is_some_and(|last| last.ends_with("[]"));
            arguments.is_none_or(|count| count == parameters.len() || may_vary && count + 1 >= parameters.len())
        };
        let named = name.and_then(|name| self.0.get(name)).into_iter().flatten();
        named.filter(|(_, parameters)| fits(parameters)).map(|&(at, _)| at).collect()
    }
}

#[test]
fn a_call_goes_to_the_reached_methods_that_take_its_arguments() {
    use super::Tally;
    use crate::java::{SourceFile, Tree};

    let names = ["a.B#add(int)", "a.B#add(int,int)", "a.C#add(int)", "a.B#log(String,Object[])", "a.B$Box#<init>()"];
    let method = |(at, name): (usize, &str)| MethodFacts {
        name: name.to_owned(),
        reach: Tally { failing: usize::from(at != 2), passing: 1 },
        ..MethodFacts::default()
    };
    let callees = Callees::among(&Vec::from_iter(names.into_iter().enumerate().map(method)));
    let called = |code: &str| {
        let source = SourceFile::from_text("B.java", format!("class B {{ B() {{ {code} }} }}"));
        let tree = Tree::parse(&source).unwrap();
        Vec::from_iter(tree.root(&source).descendants().flat_map(|node| callees.of(node, "Box")))
    };
    assert_eq!(called("b.add(1); log(\"\"); log(\"\", 1, 2); log();"), [0, 3, 3]);
    assert_eq!(called("this(); Object all = B::add, box = new B.Box<>();"), [4, 0, 1, 4]);
}
