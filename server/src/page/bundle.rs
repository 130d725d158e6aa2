//! Joins the page's ES modules into two scripts, so that building the server needs no Node.js.
//!
//! A browser fetches only six files at a time over HTTP/1.1, so loading some hundred modules would
//! take over ten round trips. In the bundle, each module is a function that returns its exports.
//!
//! Only the forms that the page uses are understood, as its formatter lays them out: `import { a, b }
//! from "./path.js";` and `export` before a `const`, a `function` or a `class`. Imports can't form a
//! cycle. Lines of comment and indentation are left out, so no string may span lines.

use std::collections::HashSet;

/// The page's code, split so that a room's first frame doesn't wait for the other screens.
pub(super) struct Scripts {
    /// `main.js` and all that it imports.
    pub first: String,
    /// `deferred.js` and those of its imports that the first script lacks.
    pub deferred: String,
}

/// `source` reads a module.
pub(super) fn bundle(source: &impl Fn(&str) -> String) -> Scripts {
    let mut included = HashSet::new();
    let mut first = String::from("export const modules = {};\n");
    append("main.js", source, &mut included, &mut first);
    let mut deferred = String::from("import { modules } from \"./cosweep.js\";\n");
    append("deferred.js", source, &mut included, &mut deferred);
    Scripts { first, deferred }
}

/// Appends the module at `path` after those that it imports, unless it is among the `included`.
fn append(
    path: &str,
    source: &impl Fn(&str) -> String,
    included: &mut HashSet<String>,
    script: &mut String,
) {
    if !included.insert(path.to_owned()) {
        return;
    }
    let mut body = String::new();
    let mut exports = Vec::new();
    let text = source(path);
    for line in code_lines(&text) {
        if let Some(declaration) = line.strip_prefix("export ") {
            exports.push(declared_name(declaration));
            body += declaration;
        } else {
            let line = line.strip_prefix("import ").map_or(line.into(), |it| format!("const {it}"));
            match line.strip_suffix(".js\";").and_then(|it| it.split_once("} from \"")) {
                Some((names, relative)) => {
                    let imported = format!("{}.js", resolve(path, relative));
                    append(&imported, source, included, script);
                    body += &format!("{names}}} = modules[{imported:?}];");
                }
                None => body += line.trim(),
            }
        }
        body.push('\n');
    }
    let exports = exports.join(", ");
    *script += &format!("modules[{path:?}] = (() => {{\n{body}return {{ {exports} }};\n}})();\n");
}

/// The lines that hold more than a comment.
fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_comment = false;
    text.lines().filter(move |line| {
        let line = line.trim();
        if !is_in_comment && !line.starts_with("/*") {
            return !line.is_empty() && !line.starts_with("//");
        }
        let after_comment = line.split_once("*/").map(|(_, rest)| rest);
        is_in_comment = after_comment.is_none();
        after_comment.is_some_and(|code| !code.is_empty())
    })
}

fn declared_name(declaration: &str) -> &str {
    let mut words = declaration.split([' ', '(']);
    let name = words.find(|word| !["async", "function", "const", "class"].contains(word));
    name.expect("an export has a name")
}

/// The path that `relative` names from the module at `importer`.
fn resolve(importer: &str, relative: &str) -> String {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop(),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
