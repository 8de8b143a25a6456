//! Data dependence.

fn data(body: &str) -> String {
    super::edges(body, |flow| &flow.data)
}

#[test]
fn a_later_write_hides_an_earlier_one() {
    let body = "
        int x = 1;
        x = 2;
        x += 3;
        use(x);";
    assert_eq!(data(body), "2>3 3>4");
}

#[test]
fn writes_in_one_arm_do_not_reach_the_other() {
    let body = "
        int x = 1;
        if (p) x = 2;
        else use(x);
        use(x);";
    assert_eq!(data(body), "1>3,4 2>4");
}

#[test]
fn a_write_reaches_earlier_lines_around_a_loop() {
    let body = "
        int x = 1;
        for (int i : all()) {
            use(x);
            x = i; }";
    assert_eq!(data(body), "1>3 2>4 4>3");
}

#[test]
fn a_write_before_a_return_reaches_nothing() {
    let body = "
        if (p) { n = 1; return; }
        use(n);";
    assert_eq!(data(body), "");
}

#[test]
fn variables_that_share_a_name_are_apart() {
    let body = "
        field = 1;
        { int field = 2;
          use(field);
          use(this.field); }
        { int field;
          field = 3; }
        use(field);";
    assert_eq!(data(body), "1>4,7 2>3");
}

#[test]
fn fields_count_only_on_this_object_or_class() {
    let body = "
        this.field = 1;
        other.field = 2;
        A.shared = field;
        inherited = shared;
        use(other.field);
        use(this.inherited);";
    assert_eq!(data(body), "1>3 3>4 4>6");
}

#[test]
fn a_write_that_may_be_skipped_hides_nothing() {
    let body = "
        int x = 1, y = 1;
        boolean b = p && (x = 2) > 0;
        int z = q ? (y = 2) : (y = 3);
        use(x);
        use(y);";
    assert_eq!(data(body), "1>4 2>4 3>5");
}

#[test]
fn a_condition_carries_its_writes_only_to_the_arm_they_lead_to() {
    let body = "
        int x = 1;
        if (!(p && (x = 2) > 0))
            use(x);
        else use(x);";
    assert_eq!(data(body), "1>3 2>3,4");
}

#[test]
fn stores_of_elements_add_up_and_do_not_change_the_length() {
    let body = "
        int[] a = new int[2];
        a[0] = 1;
        a[1] = 2;
        use(a[n]);
        use(a.length);
        a = null;
        use(a);";
    assert_eq!(data(body), "1>2,3,4,5 2>4 3>4 6>7");
}

#[test]
fn cases_fall_through_but_rules_do_not() {
    let body = "
        int x = 0, y = 0;
        switch (n) { case 1: x = 1;
            default: use(x); }
        switch (n) { case 1 -> y = 1;
            default -> use(y); }";
    assert_eq!(data(body), "1>3,5 2>3");
}

#[test]
fn a_switch_expression_depends_on_what_it_yields() {
    let body = "
        int x = switch (n) {
            case 1 -> 1;
            default -> { use(n);
                yield 2; } };
        use(x);";
    assert_eq!(data(body), "1>5 2>1 4>1");
}

#[test]
fn a_catch_sees_the_writes_before_what_may_throw() {
    let body = "
        int x = 1;
        try { x = 2;
            x = f(); }
        catch (E e) {
            use(x, e); }
        use(x);";
    assert_eq!(data(body), "2>5,6 3>6 4>5");
}

#[test]
fn ways_through_a_finally_do_not_mix() {
    let body = "
        int x = 1;
        try { f();
            x = 2; }
        finally { use(x); }
        use(x);";
    assert_eq!(data(body), "1>4 3>4,5");
}

#[test]
fn a_break_runs_the_finally_that_it_crosses() {
    let body = "
        while (true) try { n = 1; break; }
            finally { n = 2; }
        use(n);";
    assert_eq!(data(body), "2>3");
}

#[test]
fn patterns_and_resources_define_variables() {
    let body = "
        if (o instanceof P(int x, P(var y, var z)) && o instanceof String s) {
            use(y);
            use(s); }
        switch (o) { case String t ->
            use(t); default -> {} }
        try (R r = open()) {
            use(r); }";
    assert_eq!(data(body), "1>2,3 4>5 6>7");
}

#[test]
fn nested_code_sees_captured_locals_but_not_writes_of_fields() {
    let body = "
        int x = 1;
        field = 2;
        run(() ->
            use(x, field));
        run(new R() { void g() {
            field = x; } });
        use(field);";
    assert_eq!(data(body), "1>4,6 2>7");
}

#[test]
fn a_catch_is_reached_even_if_nothing_in_its_try_is_known_to_throw() {
    let body = "
        int x = 1;
        try { x = boxed; }
        catch (NullPointerException e) {
            use(x); }";
    assert_eq!(data(body), "1>4");
}
