//! Control dependence.

fn control(body: &str) -> String {
    super::edges(body, |flow| &flow.control)
}

#[test]
fn a_branch_controls_its_arms_but_not_what_follows() {
    let body = "
        if (p)
            if (q)
                a();
            else b();
        c();";
    assert_eq!(control(body), "1>2 2>3,4");
}

#[test]
fn an_early_exit_makes_the_rest_dependent() {
    let body = "
        if (p)
            return;
        a();
        if (q)
            throw new E();
        assert n > 0;
        b();";
    assert_eq!(control(body), "1>2,3,4 4>5,6,7");
}

#[test]
fn break_decides_the_loop_and_continue_only_the_rest_of_the_body() {
    let body = "
        for (
             int i = 0; i < n;
             i++) {
            if (p)
                continue;
            if (q)
                break;
            a(); }
        b();";
    assert_eq!(control(body), "1>4 4>1,3,5,6 6>1,3,7,8");
}

#[test]
fn a_do_body_depends_on_what_surrounds_the_loop_and_on_its_test() {
    let body = "
        if (p)
            do
                a();
            while (q);";
    assert_eq!(control(body), "1>2,3 2>3");
}

#[test]
fn labels_choose_the_loop_that_a_jump_leaves() {
    let body = "
        outer: while (p) {
            for (int i : all()) {
                if (q)
                    continue outer;
                a(); }
            b(); }";
    assert_eq!(control(body), "1>2 2>3,6 3>2,4,5");
}

#[test]
fn a_labelled_break_skips_the_rest_of_its_block() {
    let body = "
        done: { if (p)
                break done;
            a(); }
        b();";
    assert_eq!(control(body), "1>2,3");
}

#[test]
fn an_endless_loop_has_dependences_like_any_other() {
    let body = "
        while (true) {
            if (p)
                a();
            b(); }";
    assert_eq!(control(body), "1>2,4 2>3");
}

#[test]
fn a_loop_on_true_is_left_only_by_its_break() {
    let body = "
        for (;;) {
            a();
            if (p)
                break; }
        b();";
    assert_eq!(control(body), "3>1,2");
}

#[test]
fn a_case_that_all_others_fall_into_is_not_dependent() {
    let body = "
        switch (n) {
            case 1: a();
            case 2: b();
            default: c(); }";
    assert_eq!(control(body), "1>2,3");
}

#[test]
fn without_a_default_a_switch_can_skip_every_case() {
    let body = "
        switch (n) {
            case 1: a();
            case 2: return; }
        b();";
    assert_eq!(control(body), "1>2,3,4");
}

#[test]
fn rules_do_not_fall_through_and_a_failed_guard_tries_later_ones() {
    let body = "
        switch (o) {
            case String s when s.isEmpty()
                -> a();
            default -> b(); }
        c();";
    assert_eq!(control(body), "1>2,4 2>1,3,4");
}

#[test]
fn yield_leaves_the_switch_expression_and_not_the_method() {
    let body = "
        int x = switch (n) {
            case 1: if (p)
                yield 1;
            case 2: yield 2;
            default: yield 3; };
        a();";
    assert_eq!(control(body), "1>2,4,5 2>3,4");
}

#[test]
fn a_call_in_a_try_decides_the_rest_of_it_and_the_catch() {
    let body = "
        try {
            n = 1;
            a();
            n = 2; }
        catch (E e) {
            n = 3; }
        n = 4;";
    assert_eq!(control(body), "3>4,5,6");
}

#[test]
fn finally_depends_only_on_what_its_try_depends_on() {
    let body = "
        if (p) {
            try {
                if (q)
                    return; }
            finally {
                n = 1; }
            n = 2; }";
    assert_eq!(control(body), "1>2,3,5,6 3>4,7");
}

#[test]
fn opening_and_closing_a_resource_can_each_lead_to_the_catch() {
    let body = "
        try (
            R r = open()) {
            n = 1; }
        catch (E e) {}";
    assert_eq!(control(body), "1>4 2>3,4");
}

#[test]
fn a_lambda_has_a_graph_of_its_own() {
    let body = "
        if (p)
            run(() -> {
                if (q)
                    return;
                a(); });
        b();";
    assert_eq!(control(body), "1>2 3>4,5");
}
