//! PIT's globs as mutility's patterns. PIT matches them against a class's full name, and its `*` also matches dots.

/// Whether a glob has nothing but names and wildcards. That rules out regular expressions and nested classes.
pub(super) fn is_plain(glob: &str) -> bool {
    !glob.is_empty() && glob.chars().all(|c| c.is_alphanumeric() || "_.*?".contains(c))
}

/// The files of the classes that match `glob`. An `anchor` keeps a module's folder from passing for a package.
pub(super) fn files(glob: &str, anchor: &str) -> Option<String> {
    let names: Vec<&str> = glob.split('.').collect();
    let mut folders: Vec<String> = Vec::new();
    for (position, &name) in names.iter().enumerate() {
        let (is_last, mut single) = (position + 1 == names.len(), name.to_owned());
        while single.contains("**") {
            single = single.replace("**", "*");
        }
        // A pattern that ends in `*` takes in the folders below it anyway.
        let crosses_before = name.starts_with('*') && single != "*";
        folders.extend(crosses_before.then(|| "**".to_owned()));
        match name {
            _ if is_last => folders.push(if name.ends_with('*') { single } else { single + ".java" }),
            "**" => folders.push(name.to_owned()),
            _ if name.ends_with('*') => folders.extend([single, "**".to_owned()]),
            _ => folders.push(single),
        }
    }
    folders.dedup_by(|a, b| a == "**" && b == "**");
    (is_plain(glob) && !names.contains(&"")).then(|| format!("{anchor}{}", folders.join("/")))
}

pub(super) fn methods(glob: &str) -> Option<String> {
    (is_plain(glob) || ["<init>", "<clinit>"].contains(&glob)).then(|| format!("#{glob}"))
}

pub(super) fn tests(glob: &str) -> Option<String> {
    is_plain(&glob.replace('$', "")).then(|| glob.replace("**.", "*"))
}

#[test]
fn a_glob_selects_the_files_of_the_classes_that_pit_would() {
    let classes =
        ["shop.Cart", "shop.CartDto", "shop.model.Item", "shop.model.db.RowDto", "shopping.List", "my.shop.Cart"];
    let selected = |glob: &str| {
        let include = [files(glob, "src/main/java/").unwrap()];
        let scope = crate::rank::Scope::new(&include, &[]).unwrap();
        classes.map(|class| u8::from(scope.contains(&format!("model/src/main/java/{}.java", class.replace('.', "/")))))
    };
    assert_eq!(selected("shop.Cart"), [1, 0, 0, 0, 0, 0]);
    assert_eq!(selected("shop.Car?*"), [1, 1, 0, 0, 0, 0]);
    assert_eq!(selected("shop.*"), [1, 1, 1, 1, 0, 0]);
    assert_eq!(selected("shop.**"), [1, 1, 1, 1, 0, 0]);
    assert_eq!(selected("shop*"), [1, 1, 1, 1, 1, 0]);
    assert_eq!(selected("shop.*Dto"), [0, 1, 0, 1, 0, 0]);
    assert_eq!(selected("**Dto"), [0, 1, 0, 1, 0, 0]);
    assert_eq!(selected("*.model.*"), [0, 0, 1, 1, 0, 0]);
    assert_eq!(selected("*.shop.*"), [0, 0, 0, 0, 0, 1]);
    assert_eq!(selected("**.shop.Cart"), [1, 0, 0, 0, 0, 1]);
    assert_eq!(selected("*odel*"), [0, 0, 1, 1, 0, 0]);
    assert_eq!(
        ["~shop\\..*", "shop.Cart$Line", "shop..Cart", ""].map(|glob| files(glob, "")),
        [None, None, None, None]
    );
}
