//! Makes up calls that lead to a mutant, with simple arguments or with the objects that a test already has.

use std::collections::BTreeSet;

use super::imports;
use super::scenario::{Scenario, with_statements};
use super::target::{Target, package};
use crate::java::written::{dimensions, has_modifier, is_class, parameters, type_parameters};
use crate::java::{Field, Kind, Node, SourceFile, Tree};
use crate::mutate::members;
use crate::project::words;

/// How many methods are called to reach a private one, and how many to show a field that the mutant may spoil.
const MOST_ENTRIES: usize = 2;
const MOST_READERS: usize = 2;
/// How deep objects are made for the arguments of other objects.
const DEEPEST: usize = 2;
const NUMBERS: [u32; 4] = [12, 5, 30, 4];
const TEXTS: [&str; 3] = ["abc", "def", "x"];
const JDK: [&str; 11] = [
    "io.StringWriter",
    "io.PrintWriter",
    "io.StringReader",
    "io.ByteArrayInputStream",
    "io.ByteArrayOutputStream",
    "nio.charset.StandardCharsets",
    "util.Arrays",
    "util.Collections",
    "util.Locale",
    "math.BigDecimal",
    "math.BigInteger",
];

/// Which arguments a call gets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arguments<'a> {
    Usual,
    /// Collections and arrays are empty.
    Empty,
    /// The parameter of this name is `null`.
    Null(&'a str),
}

/// Adds calls that lead to the `target` to a `scenario`. `sources` are the project's main sources.
pub(super) fn add_calls(scenario: &mut Scenario<'_>, target: &Target<'_>, sources: &[SourceFile]) -> Option<()> {
    let (source, tree) = (target.job.source, Tree::parse(target.job.source).ok()?);
    let mutated = tree.root(source).covering(target.job.span);
    let member = members(tree.root(source)).into_iter().map(|it| it.declaration).rfind(|it| it.contains(mutated))?;
    let class = member.ancestors().find(|it| is_class(*it))?;
    let mut maker = Maker {
        sources,
        variables: scenario.variables(),
        imports: Vec::new(),
        declarations: String::new(),
        turn: 0,
        may_throw: false,
        has_mocks: scenario.host.source.text().contains("org.mockito"),
    };
    let (mut code, name) = (String::new(), maker.name(class));

    let entries = entries(member, class);
    let is_method = |it: &Node<'_>| it.kind() == Kind::MethodDeclaration;
    let readers = readers(member, class).filter(|it| !entries.contains(it)).take(MOST_READERS).collect::<Vec<_>>();
    let needs_object = entries.iter().chain(&readers).any(|it| !has_modifier(*it, "static"));
    let made_by = entries.iter().find(|it| !is_method(it));
    let mut object = maker.variable_of(&name).filter(|_| made_by.is_none() || scenario.is_copy());
    if object.is_none() && needs_object {
        let made = made_by
            .and_then(|it| maker.construct(class, *it, Arguments::Usual, DEEPEST))
            .or_else(|| maker.object(class, DEEPEST));
        object = made.map(|made| {
            let own = maker.new_variable(&name);
            code += &format!("{name} {own} = {made};\n");
            own
        });
    }
    let statement = std::iter::once(mutated).chain(mutated.ancestors()).find(|it| it.is_statement()).unwrap_or(mutated);
    let checked =
        BTreeSet::from_iter(words(statement.text()).filter(|_| statement.text().to_lowercase().contains("null")));
    let mut written = BTreeSet::new();
    for (at, &method) in entries.iter().chain(&readers).enumerate() {
        let names =
            parameters(method).filter_map(|it| Some(it.field(Field::Name)?.text())).filter(|it| checked.contains(it));
        let unusual = [Arguments::Empty].into_iter().chain(names.map(Arguments::Null)).filter(|_| at < entries.len());
        for arguments in [Arguments::Usual].into_iter().chain(unusual) {
            maker.turn = 0;
            let call = match (is_method(&method), has_modifier(method, "static")) {
                (false, _) => maker.construct(class, method, arguments, DEEPEST).filter(|made| !code.contains(made)),
                (true, true) => maker.call(&name, method, arguments),
                (true, false) => object.as_ref().and_then(|object| maker.call(object, method, arguments)),
            };
            code.extend(call.filter(|call| written.insert(call.clone())).map(|call| call + ";\n"));
        }
    }
    scenario.imports.extend(maker.imports.into_iter().chain(JDK.map(|name| format!("java.{name}"))));
    scenario.may_throw = maker.may_throw;
    with_statements(&(maker.declarations + &code), |statement| scenario.add_statement(statement, None));
    Some(())
}

fn callables(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let body = class.field(Field::Body).into_iter().flat_map(Node::children);
    let all = body.flat_map(|it| it.children().filter(move |_| it.kind() == Kind::EnumBodyDeclarations).chain([it]));
    all.filter(|it| matches!(it.kind(), Kind::MethodDeclaration | Kind::ConstructorDeclaration))
}

fn is_open(member: &Node<'_>) -> bool {
    !has_modifier(*member, "private")
        && !member.child(Kind::Modifiers).is_some_and(|it| it.text().contains("@Deprecated"))
}

fn name_of(declaration: Node<'_>) -> &str {
    declaration.field(Field::Name).map_or("", Node::text)
}

/// The methods and constructors through which a test can run a `member`.
fn entries<'t>(member: Node<'t>, class: Node<'t>) -> Vec<Node<'t>> {
    let mut found = match member.kind() {
        Kind::CompactConstructorDeclaration => return vec![class],
        Kind::MethodDeclaration | Kind::ConstructorDeclaration => vec![member],
        _ => return Vec::new(),
    };
    for _ in 0..3 {
        if found.iter().any(is_open) {
            break;
        }
        let calls = |caller: &Node<'_>| {
            caller
                .field(Field::Body)
                .is_some_and(|body| body.tokens().any(|token| found.iter().any(|it| name_of(*it) == token.text())))
        };
        found = callables(class).filter(calls).collect();
    }
    found.retain(is_open);
    found.sort_by_key(|it| parameters(*it).count());
    found.truncate(MOST_ENTRIES);
    found
}

/// The methods with a result that read a field which a `member` names. Getters are left out, since all are called anyway.
fn readers<'t>(member: Node<'t>, class: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let lists =
        class.field(Field::Body).into_iter().flat_map(Node::children).filter(|it| it.kind() == Kind::FieldDeclaration);
    let fields =
        lists.filter(|it| !has_modifier(*it, "static")).flat_map(|it| it.fields(Field::Declarator)).map(name_of);
    let is_writer =
        member.field(Field::Type).is_none_or(|ty| ty.kind() == Kind::VoidType || member.text().contains("return this"));
    let named = Vec::from_iter(fields.filter(|field| is_writer && member.tokens().any(|token| token.text() == *field)));
    callables(class).filter(is_open).filter(move |it| {
        let is_getter = parameters(*it).next().is_none()
            && ["get", "is", "has", "toString"].iter().any(|start| name_of(*it).starts_with(start));
        let has_result =
            it.field(Field::Type).is_some_and(|ty| ty.kind() != Kind::VoidType) && !it.text().contains("return this");
        has_result && !is_getter && name_of(*it) != "equals" && it.tokens().any(|token| named.contains(&token.text()))
    })
}

struct Maker<'a> {
    sources: &'a [SourceFile],
    /// Each with its type.
    variables: Vec<(String, String)>,
    imports: Vec<String>,
    /// Of the variables that it has made up for arguments.
    declarations: String,
    /// How many simple values the present call has got, so that they differ.
    turn: usize,
    may_throw: bool,
    has_mocks: bool,
}

impl Maker<'_> {
    /// As `Outer.Inner`. Its import is noted, with those of its file.
    fn name(&mut self, class: Node<'_>) -> String {
        let mut names =
            Vec::from_iter(std::iter::once(class).chain(class.ancestors()).filter(|it| is_class(*it)).map(name_of));
        names.reverse();
        let own = members(class.ancestors().last().unwrap_or(class))
            .first()
            .map(|it| package(it.name.split('#').next().unwrap_or_default()).to_owned());
        self.imports.extend(
            own.filter(|it| !it.is_empty()).zip(names.first()).map(|(package, top)| format!("{package}.{top}")),
        );
        self.imports.extend(
            imports::of(class.source()).filter(|import| !import.ends_with('*') && !import.starts_with("static ")),
        );
        names.join(".")
    }

    /// A variable of the class with this `name`, or of a subclass.
    fn variable_of(&self, name: &str) -> Option<String> {
        let bare = |ty: &str| ty.split('<').next().unwrap_or(ty).rsplit('.').next().unwrap_or(ty).to_owned();
        let is_own = |ty: &str| {
            let heads = || self.file(&bare(ty)).into_iter().flat_map(|it| it.text().split(" extends ").skip(1).take(1));
            bare(ty) == bare(name) || heads().any(|rest| words(rest).next() == Some(&bare(name)))
        };
        self.variables.iter().find(|(_, ty)| !ty.contains('[') && is_own(ty)).map(|(variable, _)| variable.clone())
    }

    /// A variable of a class that collects output, so that the output can be seen.
    fn sink(&mut self, class: &str) -> String {
        let name = if self.variables.iter().any(|(name, ty)| name == "out" && ty != class) { "output" } else { "out" };
        if self.variables.iter().all(|(own, _)| own != name) {
            self.declarations += &format!("{class} {name} = new {class}();\n");
            self.variables.push((name.to_owned(), class.to_owned()));
        }
        name.to_owned()
    }

    /// A variable with a mock, if the test's file uses Mockito.
    fn mock(&mut self, class: &str) -> Option<String> {
        let name = self.new_variable(Some(class).filter(|_| self.has_mocks)?);
        self.declarations += &format!("{class} {name} = mock({class}.class);\n");
        self.imports.push("static org.mockito.Mockito.mock".to_owned());
        Some(name)
    }

    /// Takes a name for a variable of a `class`.
    fn new_variable(&mut self, class: &str) -> String {
        let mut letters = class.rsplit('.').next().unwrap_or_default().chars();
        let mut name = String::from_iter(letters.next().into_iter().flat_map(char::to_lowercase).chain(letters));
        name += if self.variables.iter().any(|(other, _)| *other == name) { "2" } else { "" };
        self.variables.insert(0, (name.clone(), class.to_owned()));
        name
    }

    fn file(&self, class: &str) -> Option<&SourceFile> {
        self.sources
            .iter()
            .find(|source| source.path().rsplit('/').next().and_then(|it| it.strip_suffix(".java")) == Some(class))
    }

    fn call(&mut self, receiver: &str, method: Node<'_>, arguments: Arguments<'_>) -> Option<String> {
        Some(format!("{receiver}.{}({})", name_of(method), self.arguments(method, arguments, DEEPEST)?))
    }

    fn construct(
        &mut self,
        class: Node<'_>,
        constructor: Node<'_>,
        arguments: Arguments<'_>,
        depth: usize,
    ) -> Option<String> {
        let diamond = if class.field(Field::TypeParameters).is_some() { "<>" } else { "" };
        let is_plain = !has_modifier(class, "abstract")
            && matches!(class.kind(), Kind::ClassDeclaration | Kind::RecordDeclaration);
        let arguments = self.arguments(constructor, arguments, depth).filter(|_| is_plain)?;
        Some(format!("new {}{diamond}({arguments})", self.name(class)))
    }

    /// An object of a `class` of the project: new, from a factory, or a constant.
    fn object(&mut self, class: Node<'_>, depth: usize) -> Option<String> {
        let name = self.name(class);
        let gives_own = |it: &Node<'_>| {
            has_modifier(*it, "static")
                && it
                    .field(Field::Type)
                    .is_some_and(|ty| words(ty.text()).next() == Some(name_of(class)) && !ty.text().contains('['))
        };
        let is_constructor = |it: &Node<'_>| it.kind() != Kind::MethodDeclaration;
        let mut ways = Vec::from_iter(callables(class).filter(|it| is_constructor(it) || gives_own(it)));
        // A record's components and a default constructor's lack of parameters can both be read off the class.
        ways.extend((class.kind() == Kind::RecordDeclaration || !ways.iter().any(is_constructor)).then_some(class));
        ways.retain(|it| *it == class || is_open(it));
        ways.sort_by_key(|it| parameters(*it).count());
        let made = ways.into_iter().find_map(|way| match is_constructor(&way) {
            true => self.construct(class, way, Arguments::Usual, depth),
            false => Some(format!("{name}.{}({})", name_of(way), self.arguments(way, Arguments::Usual, depth)?)),
        });
        let mut members = class.field(Field::Body)?.children();
        let constant = members.find(|it| {
            it.kind() == Kind::EnumConstant || it.kind() == Kind::FieldDeclaration && gives_own(it) && is_open(it)
        });
        let constant = constant.map(|it| format!("{name}.{}", name_of(it.field(Field::Declarator).unwrap_or(it))));
        if class.kind() == Kind::EnumDeclaration { constant } else { made.or(constant) }
    }

    fn arguments(&mut self, method: Node<'_>, arguments: Arguments<'_>, depth: usize) -> Option<String> {
        self.may_throw |= method.child(Kind::Throws).is_some();
        let value = |parameter: Node<'_>| {
            let ty = parameter
                .parent()
                .filter(|it| it.kind() == Kind::SpreadParameter)
                .unwrap_or(parameter)
                .field(Field::Type)?;
            match arguments {
                Arguments::Null(name) if name == name_of(parameter) => Some("null".to_owned()),
                _ if dimensions(parameter) > 0 => self.array(ty, arguments == Arguments::Empty, depth),
                _ => self.value(ty, arguments == Arguments::Empty, depth),
            }
        };
        Some(parameters(method).map(value).collect::<Option<Vec<String>>>()?.join(", "))
    }

    fn array(&mut self, element: Node<'_>, is_empty: bool, depth: usize) -> Option<String> {
        let elements = match element.text() {
            _ if is_empty => String::new(),
            "byte" | "short" => "1, 2, 3".to_owned(),
            _ => format!("{}, {}", self.value(element, false, depth)?, self.value(element, false, depth)?),
        };
        Some(format!("new {}[] {{{elements}}}", element.text()))
            .filter(|_| !element.text().contains(['<', '[']) && element.text().len() > 1)
    }

    fn value(&mut self, ty: Node<'_>, is_empty: bool, depth: usize) -> Option<String> {
        if let Some(element) = ty.field(Field::Element) {
            return self.array(element, is_empty, depth).filter(|_| dimensions(ty) == 1);
        }
        let name = ty.text().split('<').next()?.rsplit('.').next()?;
        let (number, text) = (NUMBERS[self.turn % NUMBERS.len()], TEXTS[self.turn % TEXTS.len()]);
        self.turn += 1;
        let argument = |maker: &mut Self, at: usize| match ty
            .child(Kind::TypeArguments)
            .and_then(|it| it.named_children().nth(at))
        {
            Some(own) => maker.value(
                own.named_children().last().filter(|_| own.kind() == Kind::Wildcard).unwrap_or(own),
                false,
                depth,
            ),
            None => Some(format!("\"{text}\"")),
        };
        Some(match name {
            "int" | "Integer" | "Number" => number.to_string(),
            "long" | "Long" => format!("{number}L"),
            "double" | "Double" => format!("{number}.0"),
            "float" | "Float" => format!("{number}f"),
            "byte" | "short" => format!("({name}) {number}"),
            "boolean" | "Boolean" => "true".to_owned(),
            "char" | "Character" => "'a'".to_owned(),
            "String" | "CharSequence" | "Object" | "?" => format!("\"{text}\""),
            _ if let Some(bound) = ty.ancestors().flat_map(type_parameters).find(|it| it.0 == name).map(|it| it.1) => {
                bound
                    .filter(|it| !it.text().starts_with("Comparable"))
                    .map_or(Some(format!("\"{text}\"")), |it| self.value(it, is_empty, depth.checked_sub(1)?))?
            }
            "Appendable" | "Writer" | "StringWriter" => self.sink("StringWriter"),
            "PrintWriter" => format!("new PrintWriter({})", self.sink("StringWriter")),
            "OutputStream" => self.sink("ByteArrayOutputStream"),
            "Reader" => format!("new StringReader(\"{text}\")"),
            "InputStream" => "new ByteArrayInputStream(new byte[] {1, 2, 3})".to_owned(),
            "Charset" => "StandardCharsets.UTF_8".to_owned(),
            "BigDecimal" | "BigInteger" => format!("{name}.valueOf({number})"),
            "Class" => "String.class".to_owned(),
            "Locale" => "Locale.US".to_owned(),
            "StringBuilder" | "StringBuffer" => self.sink(name),
            "Throwable" => format!("new RuntimeException(\"{text}\")"),
            _ if name.ends_with("Exception") && self.file(name).is_none() => format!("new {name}(\"{text}\")"),
            "List" | "Collection" | "Iterable" if is_empty => "Collections.emptyList()".to_owned(),
            "Set" | "Map" if is_empty => format!("Collections.empty{name}()"),
            "List" | "Collection" | "Iterable" => {
                format!("Arrays.asList({}, {})", argument(self, 0)?, argument(self, 0)?)
            }
            "Set" => format!("Collections.singleton({})", argument(self, 0)?),
            "Map" => format!("Collections.singletonMap({}, {})", argument(self, 0)?, argument(self, 1)?),
            _ if let Some(variable) = self.variable_of(name) => variable,
            _ => {
                let source = self.file(name).unwrap_or(ty.source()).clone();
                let tree = Tree::parse(&source).ok()?;
                let class = tree.root(&source).descendants().find(|it| is_class(*it) && name_of(*it) == name);
                class.and_then(|class| self.object(class, depth.checked_sub(1)?)).or_else(|| self.mock(name))?
            }
        })
    }
}
