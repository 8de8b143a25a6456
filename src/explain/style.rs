//! Assertions as a test class writes them.

use crate::java::SourceFile;
use crate::jvm::{Value, ValueKind};
use crate::project::words;

use super::literal::literal;
use super::target::{package, simple_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Library {
    JUnit3,
    JUnit4,
    Jupiter,
    TestNg,
    AssertJ,
    Hamcrest,
}

/// Writes the statements of one test, and notes the imports that they need.
pub(super) struct Style<'s> {
    text: &'s str,
    package: &'s str,
    library: Library,
    /// For exceptions, which Hamcrest cannot assert.
    framework: Library,
    /// Whether to write the forms that need more text, and compile where the usual ones do not.
    is_explicit: bool,
    /// Each without `import` and its semicolon.
    pub imports: Vec<String>,
}

impl<'s> Style<'s> {
    /// For a new test in `class`, which is in `source` and may inherit its tests from `origin`.
    pub(super) fn new(source: &'s SourceFile, origin: &SourceFile, class: &'s str, is_explicit: bool) -> Self {
        use Library::*;
        let text = source.text();
        let frameworks = [("org.junit.jupiter", Jupiter), ("org.testng", TestNg), ("org.junit.", JUnit4)];
        let framework = frameworks
            .into_iter()
            .find(|(name, _)| text.contains(name) || origin.text().contains(name))
            .map_or(JUnit3, |(_, it)| it);
        let count = |call: &str| text.matches(call).count();
        let library = match count("assertThat(") > count("assertEquals(") + count("assertTrue(") {
            true if text.contains("org.assertj") => AssertJ,
            true if text.contains("org.hamcrest") => Hamcrest,
            _ => framework,
        };
        Self { text, package: package(class), library, framework, is_explicit, imports: Vec::new() }
    }

    /// The lines that assert that `actual` has this `value`, or throws it.
    pub(super) fn assertion(&mut self, actual: &str, value: &Value) -> Option<Vec<String>> {
        use {Library::*, ValueKind::*};
        let expected = match value.kind {
            Throws => return Some(self.throws(actual, &value.text, None)),
            Completes => return Some(self.completes(actual)),
            Same => Some(value.text.clone()),
            Constant => value.text.rsplit_once('.').map(|(owner, name)| format!("{}.{name}", self.class(owner))),
            _ => literal(value),
        };
        if let Some(line) = self.expectation(actual, value.kind, expected.as_deref()) {
            return Some(vec![line]);
        }
        let is_true = value.text == "true";
        let line = match (self.library, value.kind, expected) {
            (AssertJ, kind, expected) => {
                let check = match kind {
                    Null => "isNull()".to_owned(),
                    Object => "isNotNull()".to_owned(),
                    Same => format!("isSameAs({})", expected?),
                    Boolean => format!("is{}()", if is_true { "True" } else { "False" }),
                    _ => format!("isEqualTo({})", expected?),
                };
                format!("{}({actual}).{check};", self.method(AssertJ, "assertThat"))
            }
            (Hamcrest, kind, expected) => {
                let (matcher, expected) = match kind {
                    Null => ("nullValue", <_>::default()),
                    Object => ("notNullValue", <_>::default()),
                    Same => ("sameInstance", expected?),
                    _ => ("is", expected?),
                };
                let matcher = self.imported("org.hamcrest.CoreMatchers", matcher);
                format!("{}({actual}, {matcher}({expected}));", self.method(Hamcrest, "assertThat"))
            }
            (library, Null, _) => format!("{}({actual});", self.method(library, "assertNull")),
            (library, Object, _) => format!("{}({actual});", self.method(library, "assertNotNull")),
            (library, Boolean, _) => {
                format!("{}({actual});", self.method(library, if is_true { "assertTrue" } else { "assertFalse" }))
            }
            (library, kind, expected) => {
                // A short number, such as 0.25, has no rounding error to allow for.
                let is_exact = value.text.len() <= 6 && !value.text.contains('E');
                let delta = match kind {
                    Double | Float if is_exact && matches!(library, Jupiter | TestNg) && !self.is_explicit => "",
                    Double | Float if is_exact => ", 0",
                    Double => ", 1e-9",
                    Float => ", 1e-6f",
                    _ => "",
                };
                // A primitive and its box together fit two overloads.
                let is_boxed = self.is_explicit && matches!(kind, Integer | Long | Character | Byte | Short);
                let expected = if is_boxed { format!("{kind:?}.valueOf({})", expected?) } else { expected? };
                let (first, second) = if library == TestNg { (actual, &*expected) } else { (&*expected, actual) };
                format!(
                    "{}({first}, {second}{delta});",
                    self.method(library, if kind == Same { "assertSame" } else { "assertEquals" })
                )
            }
        };
        Some(vec![line])
    }

    /// The line for a part of the result of a `MockMvc` request, as `WebResults.java` names it.
    fn expectation(&mut self, actual: &str, kind: ValueKind, expected: Option<&str>) -> Option<String> {
        let (request, part) = actual.rsplit_once(".andReturn().")?;
        let part = part.strip_prefix("getResponse().").or(part.strip_prefix("getModelAndView().")).unwrap_or(part);
        let (matcher, check) = match part.split_once(".get(").map(|(map, key)| (map, key.strip_suffix("\")"))) {
            Some((map, key)) => {
                let (matcher, key) = (if map == "getModel()" { "model" } else { "flash" }, key?);
                match kind {
                    ValueKind::Object => (matcher, format!("().attributeExists({key}\")")),
                    _ => (matcher, format!("().attribute({key}\", {})", expected.filter(|it| *it != "null")?)),
                }
            }
            None => match part {
                "getStatus()" => ("status", format!("().is({})", expected?)),
                "getViewName()" => ("view", format!("().name({})", expected?)),
                "getRedirectedUrl()" => ("redirectedUrl", format!("({})", expected?)),
                _ => return None,
            },
        };
        let matcher = self.qualified("org.springframework.test.web.servlet.result.MockMvcResultMatchers", matcher);
        Some(format!("{request}.andExpect({matcher}{check});"))
    }

    /// The line that verifies that a `mock` got a `call`, such as `.close()`, so many `times`.
    pub(super) fn verification(&mut self, mock: &str, call: &str, times: &str) -> String {
        const MOCKITO: &str = "org.mockito.Mockito";
        let outside_texts = String::from_iter(call.split('"').step_by(2));
        let arguments = outside_texts.split_once('(').unwrap_or_default().1;
        for matcher in words(arguments).filter(|word| *word == "eq" || word.starts_with("any")) {
            let owner = if self.is_explicit || self.text.contains("static org.mockito.Mockito.*") {
                MOCKITO
            } else {
                "org.mockito.ArgumentMatchers"
            };
            self.imported(owner, matcher);
        }
        let mode = match times {
            "0" => format!(", {}()", self.qualified(MOCKITO, "never")),
            "1" => String::new(),
            _ => format!(", {}({times})", self.qualified(MOCKITO, "times")),
        };
        format!("{}({mock}{mode}){call};", self.qualified(MOCKITO, "verify"))
    }

    /// Whether an exception goes into JUnit 4's `@Test(expected = ...)`. That is so in a file that catches none, if it
    /// does the same or `assertThrows` does not compile.
    pub(super) fn expects_by_annotation(&self) -> bool {
        let has_other_way = ["catch (", "assertThrows(", "assertThatThrownBy("].iter().any(|it| self.text.contains(it));
        self.framework == Library::JUnit4 && !has_other_way && (self.is_explicit || self.text.contains("Test(expected"))
    }

    /// The lines that assert that `code` throws, and perhaps the value that a getter of the exception gives.
    pub(super) fn throws(&mut self, code: &str, exception: &str, detail: Option<(&str, &Value)>) -> Vec<String> {
        let exception = self.class(exception);
        let check = |style: &mut Self| {
            detail.and_then(|(getter, value)| style.assertion(&format!("thrown.{getter}()"), value)?.pop())
        };
        match self.library {
            _ if self.is_explicit || self.framework == Library::JUnit3 => {
                let fail = self.method(self.framework, "fail");
                let (name, check) =
                    check(self).map_or(("expected", "// expected".to_owned()), |check| ("thrown", check));
                let lines = ["try {", &format!("\t{code};"), &format!("\t{fail}(\"expected {exception}\");")];
                let end = [&format!("}} catch ({exception} {name}) {{"), &format!("\t{check}"), "}"];
                lines.into_iter().chain(end).map(str::to_owned).collect()
            }
            Library::AssertJ if detail.is_none_or(|(getter, _)| getter == "getMessage") => {
                let start = self.method(Library::AssertJ, "assertThatThrownBy");
                let message = detail
                    .and_then(|(_, value)| literal(value))
                    .map_or(String::new(), |text| format!(".hasMessage({text})"));
                vec![format!("{start}(() -> {code}).isInstanceOf({exception}.class){message};")]
            }
            _ => {
                let name =
                    if detail.is_some() && self.framework == Library::TestNg { "expectThrows" } else { "assertThrows" };
                let call = format!("{}({exception}.class, () -> {code});", self.method(self.framework, name));
                check(self).map_or(vec![call.clone()], |check| vec![format!("{exception} thrown = {call}"), check])
            }
        }
    }

    fn completes(&mut self, code: &str) -> Vec<String> {
        match (self.library, self.framework) {
            (Library::AssertJ, _) if !self.is_explicit => {
                vec![format!(
                    "{}(() -> {code}).doesNotThrowAnyException();",
                    self.method(Library::AssertJ, "assertThatCode")
                )]
            }
            (_, Library::Jupiter) if !self.is_explicit => {
                vec![format!("{}(() -> {code});", self.method(Library::Jupiter, "assertDoesNotThrow"))]
            }
            _ => vec![format!("{code}; // must not throw")],
        }
    }

    fn method(&mut self, library: Library, name: &str) -> String {
        let owner = match library {
            Library::JUnit3 => return name.to_owned(),
            Library::JUnit4 => "org.junit.Assert",
            Library::Jupiter => "org.junit.jupiter.api.Assertions",
            Library::TestNg => "org.testng.Assert",
            Library::AssertJ => "org.assertj.core.api.Assertions",
            Library::Hamcrest => "org.hamcrest.MatcherAssert",
        };
        self.qualified(owner, name)
    }

    /// A static method as the file would call it.
    fn qualified(&mut self, owner: &str, name: &str) -> String {
        match self.text.contains(&format!("import {owner};")) && !self.text.contains(&format!("static {owner}.")) {
            true => format!("{}.{name}", simple_name(owner)),
            false => self.imported(owner, name),
        }
    }

    fn imported(&mut self, owner: &str, name: &str) -> String {
        let mut statics = self.text.lines().filter_map(|line| line.trim().strip_prefix("import static "));
        let is_known = statics.any(|import| {
            let (class, member) = import.trim_end_matches(';').rsplit_once('.').unwrap_or_default();
            member == name
                || member == "*" && (class == owner || [class, owner].iter().all(|it| it.ends_with("Matchers")))
        });
        self.imports.extend((!is_known).then(|| format!("static {owner}.{name}")));
        name.to_owned()
    }

    /// The shortest name of a class, given its qualified one.
    pub(super) fn class(&mut self, qualified: &str) -> String {
        let start =
            qualified.split('.').take_while(|part| !part.starts_with(char::is_uppercase)).map(|it| it.len() + 1).sum();
        let (own_package, name) = qualified.split_at_checked(start).unwrap_or(("", qualified));
        let top = name.split('.').next().unwrap_or_default();
        let is_imported = |what: &str| self.text.contains(&format!("import {own_package}{what};"));
        if self.text.contains(&format!("import {qualified};")) {
            return simple_name(qualified).to_owned();
        }
        if !["java.lang", self.package].contains(&own_package.trim_end_matches('.'))
            && !is_imported(top)
            && !is_imported("*")
        {
            if self.text.contains(&format!(".{top};")) {
                return qualified.to_owned();
            }
            self.imports.push(format!("{own_package}{top}"));
        }
        name.to_owned()
    }
}

#[test]
fn an_assertion_follows_the_library_and_the_imports_of_its_file() {
    let written = |file: &str, kind, text: &str| {
        let source = SourceFile::from_text("T.java", file);
        let mut style = Style::new(&source, &source, "a.T", false);
        let lines = style.assertion("f()", &Value { kind, text: text.to_owned() }).unwrap();
        [lines, style.imports].concat().join(" | ")
    };
    use ValueKind::*;
    assert_eq!(written("import static org.testng.Assert.*;", Long, "3"), "assertEquals(f(), 3L);");
    assert_eq!(written("import org.junit.Assert;", Double, "0.5"), "Assert.assertEquals(0.5, f(), 0);");
    assert_eq!(written("import static org.testng.Assert.*;", Double, "0.5"), "assertEquals(f(), 0.5);");
    assert_eq!(written("extends TestCase", Double, "0.33333333"), "assertEquals(0.33333333, f(), 1e-9);");
    assert_eq!(written("extends TestCase", Constant, "b.Size.BIG"), "assertEquals(Size.BIG, f()); | b.Size");
    let assertj = "import org.junit.Test;\nimport static org.assertj.core.api.Assertions.assertThat;\nassertThat(";
    assert_eq!(written(assertj, Boolean, "true"), "assertThat(f()).isTrue();");
    let hamcrest = "import static org.junit.Assert.assertThat;\nimport static org.hamcrest.Matchers.*;\nassertThat(";
    assert_eq!(written(hamcrest, String, "a"), "assertThat(f(), is(\"a\"));");
    let throws = "assertThrows(Outer.Oops.class, () -> f()); | static org.junit.jupiter.api.Assertions.assertThrows";
    assert_eq!(written("import org.junit.jupiter.api.Test;", Throws, "a.Outer.Oops"), throws);
    let message = "assertThatThrownBy(() -> f()).isInstanceOf(Oops.class).hasMessage(\"no \\\"b\\\"\");";
    let (source, text) =
        (SourceFile::from_text("T.java", assertj), Value { kind: String, text: "no \"b\"".to_owned() });
    assert_eq!(
        Style::new(&source, &source, "a.T", false).throws("f()", "a.Oops", Some(("getMessage", &text))),
        [message]
    );
    assert_eq!(written("import static org.testng.Assert.*;", Same, "cart"), "assertSame(f(), cart);");
}

#[test]
fn a_part_of_a_mock_request_becomes_an_expectation() {
    let source = SourceFile::from_text(
        "T.java",
        "import org.junit.Test;\nimport static org.springframework.test.web.servlet.result.MockMvcResultMatchers.*;",
    );
    let written = |part: &str, kind, text: &str| {
        let (actual, value) = (format!("mvc.perform(r).andReturn().{part}"), Value { kind, text: text.to_owned() });
        Style::new(&source, &source, "a.T", false).assertion(&actual, &value).unwrap().concat()
    };
    let expects = |matcher: &str| format!("mvc.perform(r).andExpect({matcher});");
    assert_eq!(written("getResponse().getStatus()", ValueKind::Integer, "302"), expects("status().is(302)"));
    assert_eq!(written("getModelAndView().getViewName()", ValueKind::String, "a"), expects("view().name(\"a\")"));
    assert_eq!(
        written("getModelAndView().getModel().get(\"page\")", ValueKind::Integer, "2"),
        expects("model().attribute(\"page\", 2)")
    );
    assert_eq!(
        written("getFlashMap().get(\"note\")", ValueKind::Object, ""),
        expects("flash().attributeExists(\"note\")")
    );
}
