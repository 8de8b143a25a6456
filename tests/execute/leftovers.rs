//! Verdicts do not depend on what earlier runs left in the JDK or in a library, which fresh classes do not reset.

use mutility::execute::Status::{Killed, Survived};

use crate::fixture::{Fixture, JUNIT_4, WITH_DERBY, WITH_H2, WITH_HSQLDB, WITH_LOGGING, WITH_OLD_H2};

const USERS: &str = "public class Code {
    static int registered;
    static void register(java.sql.Statement sql) throws Exception {
        sql.execute(\"DELETE FROM users WHERE name = 'bob'\");
        if (!sql.executeQuery(\"SELECT * FROM users WHERE name = 'ada'\").next()) { insert(sql); }
        registered = 5;
    }
    static void insert(java.sql.Statement sql) throws Exception { sql.execute(\"INSERT INTO users VALUES ('ada')\"); }
}";

fn with_database(jars: &'static str, url: &str, create: &str) -> Fixture {
    let test = format!(
        "public class CodeTest {{ @Test public void stores() throws Exception {{
            try (java.sql.Connection db = java.sql.DriverManager.getConnection(\"{url}\")) {{
                java.sql.Statement sql = db.createStatement();
                {create}
                Code.register(sql);
                assertTrue(sql.executeQuery(\"SELECT * FROM users WHERE name = 'ada'\").next());
                assertEquals(0, sql.executeUpdate(\"UPDATE users SET name = 'bob' WHERE name = 'bob'\"));
                sql.execute(\"INSERT INTO users VALUES ('bob')\");
            }}
        }} }}"
    );
    Fixture::new(jars, USERS, &[("CodeTest", &test)])
}

const CREATE: &str = "sql.execute(\"CREATE TABLE users(name VARCHAR(9))\");";
const CHANGES: [(&str, &str, mutility::execute::Status); 3] =
    [("= 5", "= 6", Survived), ("{ insert(sql); }", "{}", Killed), ("DELETE FROM", "SELECT * FROM", Survived)];

#[test]
fn each_mutant_finds_an_embedded_database_as_a_new_jvm_would() {
    let if_missing = CREATE.replace("TABLE", "TABLE IF NOT EXISTS");
    for (jars, url, create) in [
        (WITH_H2, "jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1", &*if_missing),
        (WITH_H2, "jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1", CREATE),
        (WITH_OLD_H2, "jdbc:h2:./shop;DB_CLOSE_DELAY=-1", CREATE),
        (WITH_HSQLDB, "jdbc:hsqldb:mem:shop", &if_missing),
    ] {
        let fixture = with_database(jars, url, create);
        fixture.assert_verdicts(&CHANGES);
        assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
    }
}

#[test]
fn an_engine_that_a_worker_cannot_reset_gets_a_new_jvm() {
    let create = format!("try {{ {CREATE} }} catch (java.sql.SQLException exists) {{}}");
    with_database(WITH_DERBY, "jdbc:derby:memory:shop;create=true", &create).assert_verdicts(&CHANGES);
}

#[test]
fn state_that_the_code_sets_in_the_jdk_or_a_library_neither_saves_a_mutant_nor_kills_it() {
    let code = "public class Code {
        static void start() { Settings.quieten(); Settings.addProvider(); Settings.tag(); forget(); spare(5); }
        static void forget() { java.net.CookieHandler.setDefault(null); }
        static void spare(int n) {}
    }
    class Settings {
        static void quieten() { java.util.logging.Logger.getLogger(\"\").setLevel(java.util.logging.Level.SEVERE); }
        static void addProvider() { java.security.Security.addProvider(new java.security.Provider(\"Shop\", \"1\", \"\") {}); }
        static void tag() { Runnable tag = () -> org.apache.logging.log4j.ThreadContext.put(\"user\", \"ada\"); tag.run(); }
    }";
    let test = "public class CodeTest { @Test public void starts() {
        Code.start();
        assertEquals(java.util.logging.Level.SEVERE, java.util.logging.Logger.getLogger(\"\").getLevel());
        assertNotNull(java.security.Security.getProvider(\"Shop\"));
        assertEquals(\"ada\", org.apache.logging.log4j.ThreadContext.get(\"user\"));
        assertNull(java.net.CookieHandler.getDefault());
        java.net.CookieHandler.setDefault(new java.net.CookieManager());
    } }";
    Fixture::new(WITH_LOGGING, code, &[("CodeTest", test)]).assert_verdicts(&[
        ("Settings.quieten();", "", Killed),
        ("Settings.addProvider();", "", Killed),
        ("Settings.tag();", "", Killed),
        ("forget();", "", Survived),
        ("5", "6", Survived),
    ]);
}

#[test]
fn a_class_that_passes_only_once_in_a_jvm_is_not_taken_for_flaky() {
    let code = "public class Code { static int used() { return 3; } static int spare() { return 5; } }";
    let test = "public class CodeTest { @Test public void once() {
        java.net.URL.setURLStreamHandlerFactory(protocol -> null);
        Code.spare();
        assertEquals(3, Code.used());
    } }";
    let fixture = Fixture::new(JUNIT_4, code, &[("CodeTest", test)]);
    fixture.assert_verdicts(&[("3", "4", Killed), ("5", "6", Survived)]);
    assert!(fixture.warnings.lock().unwrap()[0].starts_with("a.CodeTest passes only once in a JVM"));
}

#[test]
fn a_jdbc_driver_that_the_original_registered_does_not_stand_in_for_a_mutants() {
    let code = "public class Code { static void start(java.sql.Driver driver) throws Exception { java.sql.DriverManager.registerDriver(driver); } }";
    let test = "public class CodeTest { @Test public void registers() throws Exception {
        Class<?>[] kinds = {java.sql.Driver.class};
        Code.start((java.sql.Driver) java.lang.reflect.Proxy.newProxyInstance(getClass().getClassLoader(), kinds,
            (self, method, arguments) -> method.getName().equals(\"acceptsURL\") ? (Object) true : \"shop\"));
        assertNotNull(java.sql.DriverManager.getDriver(\"jdbc:shop\"));
    } }";
    Fixture::new(JUNIT_4, code, &[("CodeTest", test)]).assert_verdicts(&[
        ("(driver);", "(driver); ", Survived),
        ("java.sql.DriverManager.registerDriver(driver);", "", Killed),
    ]);
}

#[test]
fn one_test_class_does_not_find_the_state_that_another_has_had_the_code_set() {
    let code = "public class Code {
        static int follow(boolean on) { Settings.follow(on); return 1 + 1; }
        static String mode() { return java.net.HttpURLConnection.getFollowRedirects() ? \"lax\" : \"strict\"; }
        static int spare() { return 5; }
    }
    class Settings {
        static void follow(boolean on) { java.net.HttpURLConnection.setFollowRedirects(on); }
    }";
    let reads = "public class ATest { @Test public void lax() { assertNotEquals(\"strict\", Code.mode()); } }";
    let checks = "public class BTest { @Test public void counts() {
        assertTrue(java.net.HttpURLConnection.getFollowRedirects());
        assertEquals(2, Code.follow(true)); } }";
    let writes = "public class CodeTest { @Test public void strict() { Code.follow(false); Code.spare(); } }";
    let fixture = Fixture::new(JUNIT_4, code, &[("ATest", reads), ("BTest", checks), ("CodeTest", writes)]);
    fixture.assert_verdicts(&[
        ("5", "6", Survived),
        ("java.net.HttpURLConnection.getFollowRedirects()", "!java.net.HttpURLConnection.getFollowRedirects()", Killed),
        ("1 + 1", "1 - 1", Killed),
        ("1 + 1", "3 - 1", Survived),
    ]);
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

#[test]
fn a_mutant_that_skips_a_clean_up_in_another_file_is_not_killed_by_what_earlier_runs_left() {
    let code = "public class Code { static void restart() { Settings.forget(); } }";
    let test = "public class CodeTest { @Test public void restarts() {
        Code.restart();
        assertNull(java.net.CookieHandler.getDefault());
        java.net.CookieHandler.setDefault(new java.net.CookieManager()); } }";
    let settings = "class Settings { static void forget() { java.net.CookieHandler.setDefault(null); } }";
    let fixture = Fixture::with_more_code(JUNIT_4, code, &[("Settings", settings)], &[("CodeTest", test)]);
    fixture
        .assert_verdicts(&[("Settings.forget();", "", Survived), ("Settings.forget();", "throw new Error();", Killed)]);
}
