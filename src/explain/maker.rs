//! Makes up calls, and the objects and simple values that they need.

use super::entries::{callables, is_open, name_of};
use super::imports;
use super::scenario::{Scenario, is_call, is_variable};
use super::target::{package, simple_name};
use crate::java::written::{dimensions, has_modifier, is_class, name_parts, parameters, type_parameters};
use crate::java::{Field, Kind, Node, SourceFile, Tree};
use crate::mutate::members;
use crate::project::words;

/// How deep objects are made for the arguments of other objects.
pub(super) const DEEPEST: usize = 3;
/// In how many files a subclass, or an object that a test makes, is sought.
const MOST_FILES: usize = 4;
const LONGEST_EXPRESSION: usize = 140;
const NUMBERS: [u32; 4] = [12, 5, 30, 4];
const TEXTS: [&str; 3] = ["abc", "def", "x"];
const JDK: [&str; 22] = [
    "io.StringWriter",
    "io.PrintWriter",
    "io.StringReader",
    "io.ByteArrayInputStream",
    "io.ByteArrayOutputStream",
    "nio.charset.StandardCharsets",
    "util.Arrays",
    "util.Collections",
    "util.Locale",
    "util.Date",
    "util.Optional",
    "util.Random",
    "util.UUID",
    "util.regex.Pattern",
    "nio.ByteBuffer",
    "time.Duration",
    "time.Instant",
    "time.LocalDate",
    "time.LocalDateTime",
    "time.ZoneOffset",
    "math.BigDecimal",
    "math.BigInteger",
];

/// Which arguments a call gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arguments<'a> {
    Usual,
    /// Collections and arrays are empty.
    Empty,
    /// The parameter of this name is `null`.
    Null(&'a str),
}

pub(super) struct Maker<'a> {
    /// The project's main sources, and its test sources with that of the new test first.
    sources: &'a [SourceFile],
    tests: Vec<&'a SourceFile>,
    /// Each with its type.
    variables: Vec<(String, String)>,
    pub imports: Vec<String>,
    /// Of the variables that it has made up for arguments.
    pub declarations: String,
    /// How many simple values the present call has got, so that they differ.
    pub turn: usize,
    pub may_throw: bool,
}

impl<'a> Maker<'a> {
    /// For calls at the end of a `scenario`.
    pub(super) fn new(scenario: &Scenario<'a>, sources: &'a [SourceFile], tests: &'a [SourceFile]) -> Self {
        Self {
            sources,
            tests: [scenario.host.source].into_iter().chain(tests).collect(),
            variables: scenario.variables(),
            imports: JDK.map(|name| format!("java.{name}")).into(),
            declarations: String::new(),
            turn: 0,
            may_throw: false,
        }
    }

    /// As `Outer.Inner`. Its import is noted, with those of its file.
    pub(super) fn name(&mut self, class: Node<'_>) -> String {
        let mut names =
            Vec::from_iter(std::iter::once(class).chain(class.ancestors()).filter(|it| is_class(*it)).map(name_of));
        names.reverse();
        let own = members(class.ancestors().last().unwrap_or(class))
            .first()
            .map(|it| package(it.name.split('#').next().unwrap_or_default()).to_owned());
        self.imports.splice(
            0..0,
            own.filter(|it| !it.is_empty()).zip(names.first()).map(|(package, top)| format!("{package}.{top}")),
        );
        self.imports.extend(
            imports::of(class.source()).filter(|import| !import.ends_with('*') && !import.starts_with("static ")),
        );
        names.join(".")
    }

    /// A variable of the class with this `name`, or of a subclass.
    pub(super) fn variable_of(&self, name: &str) -> Option<String> {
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
        let name = self.new_variable(Some(class).filter(|_| self.tests[0].text().contains("org.mockito"))?);
        self.declarations += &format!("{class} {name} = mock({class}.class);\n");
        self.imports.push("static org.mockito.Mockito.mock".to_owned());
        Some(name)
    }

    /// Takes a name for a variable of a `class`.
    pub(super) fn new_variable(&mut self, class: &str) -> String {
        let bare = simple_name(class);
        let own = String::from_iter(bare.chars().take(1).flat_map(char::to_lowercase).chain(bare.chars().skip(1)));
        let mut names = [own, "other".to_owned()].into_iter().chain((2..).map(|number| format!("other{number}")));
        let name = names.find(|name| self.variables.iter().all(|(taken, _)| taken != name)).unwrap_or_default();
        self.variables.insert(0, (name.clone(), class.to_owned()));
        name
    }

    fn file(&self, class: &str) -> Option<&SourceFile> {
        self.sources
            .iter()
            .find(|source| source.path().rsplit('/').next().and_then(|it| it.strip_suffix(".java")) == Some(class))
    }

    pub(super) fn call(&mut self, receiver: &str, method: Node<'_>, arguments: Arguments<'_>) -> Option<String> {
        Some(format!("{receiver}.{}({})", name_of(method), self.arguments(method, arguments, DEEPEST)?))
    }

    pub(super) fn construct(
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

    /// An object of a `class` of the project: as a test makes one, or else made up, if need be of a subclass.
    pub(super) fn object(&mut self, class: Node<'_>, depth: usize) -> Option<String> {
        self.name(class);
        self.borrowed(name_of(class)).or_else(|| self.made_up(class, depth)).or_else(|| {
            let heads = ["extends", "implements"].map(|word| format!("{word} {}", name_of(class)));
            let files = self.sources.iter().filter(|it| heads.iter().any(|head| it.text().contains(head)));
            files.take(MOST_FILES).find_map(|source| {
                let tree = Tree::parse(source).ok()?;
                let is_subclass = |it: &Node<'_>| {
                    let parents = [Field::Superclass, Field::Interfaces].into_iter().filter_map(|role| it.field(role));
                    is_open(it) && parents.flat_map(name_parts).any(|name| name == name_of(class))
                };
                tree.root(source).descendants().filter(is_subclass).find_map(|it| self.made_up(it, depth))
            })
        })
    }

    /// Of the expressions with which tests make an object of a `class` from literals, the one with the most.
    fn borrowed(&mut self, class: &str) -> Option<String> {
        let (new, factory) = (format!("new {class}("), format!(" = {class}."));
        let files = self.tests.iter().filter(|it| it.text().contains(&new) || it.text().contains(&factory));
        let (source, expression) = files.take(MOST_FILES).find_map(|source| {
            let tree = Tree::parse(source).ok()?;
            let is_made = |it: &Node<'_>| {
                let declared = it.ancestors().nth(1).filter(|_| it.role() == Some(Field::Value));
                let ty = it.field(Field::Type).or(declared.and_then(|it| it.field(Field::Type)));
                is_call(*it) && ty.is_some_and(|it| it.text() == class) && it.text().len() <= LONGEST_EXPRESSION
            };
            let is_closed = |it: &Node<'_>| {
                let is_type =
                    |name: Node<'_>| name.role() == Some(Field::Object) && name.text().starts_with(char::is_uppercase);
                it.descendants().all(|part| match part.kind() {
                    Kind::MethodInvocation => part.field(Field::Object).is_some(),
                    Kind::ClassBody | Kind::This | Kind::NullLiteral => false,
                    _ => !is_variable(part) || is_type(part),
                })
            };
            // Such a call is probably meant to throw.
            let is_refused = |it: &Node<'_>| {
                it.ancestors().any(|above| match above.kind() {
                    Kind::MethodDeclaration => {
                        above.child(Kind::Modifiers).is_some_and(|it| it.text().contains("expected"))
                    }
                    kind => matches!(kind, Kind::LambdaExpression | Kind::TryStatement),
                })
            };
            let literals = |it: &Node<'_>| it.descendants().filter(|part| part.kind().is_literal()).count();
            let all = tree.root(source).descendants().filter(|it| is_made(it) && is_closed(it) && !is_refused(it));
            let best = all.rev().filter(|it| literals(it) > 0).max_by_key(literals)?;
            Some((*source, Vec::from_iter(best.text().lines().map(str::trim)).join(" ").replace(" .", ".")))
        })?;
        self.imports.extend(imports::of(source).filter(|it| !it.ends_with('*')));
        self.may_throw = true;
        Some(expression)
    }

    /// An object of a `class`: new, from a factory, or a constant.
    fn made_up(&mut self, class: Node<'_>, depth: usize) -> Option<String> {
        let name = self.name(class);
        let gives_own = |it: &Node<'_>| {
            has_modifier(*it, "static")
                && it
                    .field(Field::Type)
                    .is_some_and(|ty| words(ty.text()).next() == Some(name_of(class)) && !ty.text().contains('['))
        };
        let is_constructor = |it: &Node<'_>| it.kind() != Kind::MethodDeclaration;
        let mut ways = Vec::from_iter(callables(class).filter(|it| is_constructor(it) || gives_own(it)));
        // A builder comes from the class around it.
        ways.extend(class.ancestors().filter(|it| is_class(*it)).flat_map(callables).filter(gives_own));
        // A record's components and a default constructor's lack of parameters can both be read off the class.
        ways.extend((class.kind() == Kind::RecordDeclaration || !ways.iter().any(is_constructor)).then_some(class));
        ways.retain(|it| *it == class || is_open(it));
        // Simple arguments give an object a state, which can be varied.
        let is_simple = |it: Node<'_>| {
            it.field(Field::Type).is_some_and(|ty| ty.text() == "String" || ty.text().starts_with(char::is_lowercase))
        };
        ways.sort_by_key(|it| {
            let simple = parameters(*it).filter(|it| is_simple(*it)).count();
            (parameters(*it).count() - simple, std::cmp::Reverse(simple))
        });
        let made = ways.into_iter().find_map(|way| match is_constructor(&way) {
            true => self.construct(class, way, Arguments::Usual, depth),
            false => {
                let owner = self.name(way.ancestors().find(|it| is_class(*it))?);
                Some(format!("{owner}.{}({})", name_of(way), self.arguments(way, Arguments::Usual, depth)?))
            }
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
            _ if self.file(name).is_some() => self.variable_of(name).or_else(|| self.of_project(name, ty, depth))?,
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
            "Date" | "Random" => format!("new {name}({number}L)"),
            "UUID" => format!("new UUID({number}L, 1L)"),
            "Duration" => format!("Duration.ofSeconds({number}L)"),
            "Instant" => format!("Instant.ofEpochSecond({number}L)"),
            "LocalDate" => format!("LocalDate.of(2020, 1, {number})"),
            "LocalDateTime" => format!("LocalDateTime.of(2020, 1, {number}, 9, 30)"),
            "ZoneId" | "ZoneOffset" => "ZoneOffset.UTC".to_owned(),
            "Pattern" => format!("Pattern.compile(\"{text}\")"),
            "ByteBuffer" => "ByteBuffer.wrap(new byte[] {1, 2, 3})".to_owned(),
            "Optional" if is_empty => "Optional.empty()".to_owned(),
            "Optional" => format!("Optional.of({})", argument(self, 0)?),
            "Supplier" | "Callable" => format!("() -> {}", argument(self, 0)?),
            "Function" => format!("value -> {}", argument(self, 1)?),
            "UnaryOperator" => "value -> value".to_owned(),
            "Predicate" => format!("value -> {}", !is_empty),
            "Consumer" => "value -> {}".to_owned(),
            "Runnable" => "() -> {}".to_owned(),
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
            _ => self.variable_of(name).or_else(|| self.of_project(name, ty, depth))?,
        })
    }

    /// An object of the class with this `name`, which has a file of its own or is declared in that of the `place`.
    fn of_project(&mut self, name: &str, place: Node<'_>, depth: usize) -> Option<String> {
        let outer = name_parts(place).next().and_then(|it| self.file(it));
        let source = self.file(name).or(outer).unwrap_or(place.source()).clone();
        let tree = Tree::parse(&source).ok()?;
        let class = tree.root(&source).descendants().find(|it| is_class(*it) && name_of(*it) == name);
        let made = class.and_then(|class| self.object(class, depth.checked_sub(1)?));
        made.or_else(|| self.borrowed(name)).or_else(|| self.mock(name))
    }
}
