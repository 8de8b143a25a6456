//! A Spring context serves one mutant after another only while it is as good as a new one.

use mutility::execute::Status::{Killed, Survived};

use crate::fixture::{Fixture, SPRING};
use crate::tally::Tally;

const IMPORTS: &str = "import org.springframework.context.annotation.*; import org.springframework.jdbc.core.*; \
    import org.springframework.jdbc.datasource.embedded.*; import org.springframework.cache.CacheManager; \
    import org.springframework.cache.annotation.*; import org.springframework.beans.factory.annotation.*; \
    import org.springframework.test.context.junit.jupiter.*;";

const CACHE: &str = "caches.getCache(\"sizes\")";

/// A bean whose method `work` can write to a field, a database, a mock and a cache. `start` runs when it is made, and
/// `members` are the test class's.
fn application(start: &str, work: &str, members: &str) -> Fixture {
    let code = format!(
        "{IMPORTS} public class Code {{
            public static class Sizes {{ @CachePut(cacheNames = \"sizes\", key = \"1\") public int put() {{ return 3; }} }}
            static int fee;
            final Set<String> names = new HashSet<>();
            @Autowired JdbcTemplate database;
            @Autowired Runnable listener;
            @Autowired Sizes sizes;
            @Autowired CacheManager caches;
            int spare() {{ return 5; }}
            void work() {{ {work} }}
        }}"
    );
    let test = format!(
        "{IMPORTS} @SpringJUnitConfig class CodeTest {{
            @Configuration @EnableCaching static class Application {{
                @Bean Code code(CacheManager caches) {{ {start} return new Code(); }}
                @Bean Code.Sizes sizes() {{ return new Code.Sizes(); }}
                @Bean Runnable listener() {{ return org.mockito.Mockito.mock(Runnable.class); }}
                @Bean CacheManager caches() {{ return new org.springframework.cache.concurrent.ConcurrentMapCacheManager(); }}
                @Bean EmbeddedDatabase source() {{
                    return new EmbeddedDatabaseBuilder().generateUniqueName(true).setType(EmbeddedDatabaseType.H2).build();
                }}
                @Bean JdbcTemplate database(EmbeddedDatabase source) {{
                    JdbcTemplate database = new JdbcTemplate(source);
                    database.execute(\"CREATE TABLE names (name VARCHAR PRIMARY KEY)\");
                    return database;
                }}
            }}
            @Autowired Code code;
            @Autowired CacheManager caches;
            {members}
        }}"
    );
    Fixture::new(SPRING, &code, &[("CodeTest", &test)])
}

fn checking(check: &str) -> String {
    format!("@Test void works() {{ code.spare(); code.work(); {check} }}")
}

#[test]
fn a_context_that_tests_leave_as_it_was_is_started_once_for_all_mutants() {
    let (starts, work) = (Tally::new(), "sizes.put();");
    let start = starts.statement() + "System.setProperty(\"fee\", \"5\");";
    let check = format!("assertNotNull({CACHE}.get(1)); assertEquals(5, Integer.getInteger(\"fee\"));");
    // The cache must be emptied for the second, and the property kept for all.
    application(&start, work, &checking(&check)).assert_verdicts(&[
        ("5;", "6;", Survived),
        (work, "", Killed),
        ("5;", "7;", Survived),
    ]);
    assert_eq!(starts.count(), 2, "once for the baseline, and once for all mutants");
}

#[test]
fn what_an_earlier_run_left_in_a_context_saves_no_mutant() {
    let (add, has_name) = ("names.add(\"a\");", "assertEquals(Set.of(\"a\"), code.names);");
    let table = [
        (add, checking(has_name)),
        (
            add,
            format!(
                "CodeTest(@Autowired Code code) {{ code.work(); }} @Test void has() {{ code.spare(); {has_name} }}"
            ),
        ),
        (
            "database.update(\"MERGE INTO names VALUES ('a')\");",
            checking("assertEquals(1, code.database.queryForList(\"SELECT * FROM names\").size());"),
        ),
        (
            "listener.run();",
            checking("org.mockito.Mockito.verify(code.listener, org.mockito.Mockito.atLeastOnce()).run();"),
        ),
    ];
    for (work, members) in table {
        application("", work, &members).assert_verdicts(&[("5;", "6;", Survived), (work, "", Killed)]);
    }
}

#[test]
fn what_a_context_did_on_starting_is_not_undone() {
    let (evict, fill) = (format!("{CACHE}.evict(1);"), format!("{CACHE}.put(1, 3);"));
    let table = [
        ("Code.fee = 5;", "if (fee - fee != 0) throw new Error();", "", "fee - fee", "fee + fee"),
        (&fill, &evict, &format!("assertNull({CACHE}.get(1));"), &evict, ""),
    ];
    for (start, work, check, original, replacement) in table {
        application(start, work, &checking(check))
            .assert_verdicts(&[("5;", "6;", Survived), (original, replacement, Killed)]);
    }
}
