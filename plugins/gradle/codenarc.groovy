ruleset {
    ruleset('rulesets/basic.xml')
    ruleset('rulesets/braces.xml')
    ruleset('rulesets/concurrency.xml')
    ruleset('rulesets/exceptions.xml')
    ruleset('rulesets/imports.xml') { exclude 'MisorderedStaticImports' }
    ruleset('rulesets/unused.xml')
    LineLength(length: 120)
}
