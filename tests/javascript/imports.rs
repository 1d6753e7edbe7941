//! Importing files and packages: how they are found, what they may reach, and their limits.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Outcome, Scratch, assert_has, json};

fn with_files(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    files
        .iter()
        .for_each(|(path, content)| drop(scratch.put(path, content)));
    scratch
}

/// Runs a file of the root.
fn run(scratch: &Scratch, path: &str, flags: &[&str]) -> Outcome {
    scratch.run(&[&["run", scratch.mnt(path).to_str().unwrap()], flags].concat())
}

#[test]
fn files_are_found_by_nodes_rules() {
    let scratch = with_files(&[
        ("app/package.json", r##"{"name": "app", "exports": "./own.js", "imports": {"#x/*": "./x/*.js", "#fs": "fs"}}"##),
        ("app/own.js", "module.exports = 'own'"),
        ("app/x/y.js", "module.exports = 'mapped'"),
        ("app/lib/index.js", "module.exports = 'index'"),
        ("app/data.json", "\u{feff}[1,\r\n2]"),
        ("node_modules/big.js/package.json", r#"{"main": "dist/main", "browser": "no.js", "module": "no.js"}"#),
        ("node_modules/big.js/dist/main.js", "module.exports = 'main'"),
        ("node_modules/@s/dual/package.json", r#"{"exports": {"browser": "./no.js", "import": "./a.mjs", "require": "./a.cjs"}}"#),
        ("node_modules/@s/dual/a.mjs", "export default 'import'"),
        ("node_modules/@s/dual/a.cjs", "module.exports = 'require'"),
        (
            "app/main.js",
            "for (const name of ['app', '#x/y', './lib', './data', 'big.js', '@s/dual']) print(require(name));
             print((await import('@s/dual')).default, require('#fs') === require('fs'), require.resolve('big.js'));
             for (const name of ['@s/dual/a.cjs', '#none', './none', 'none']) try { require(name) } catch (e) { print(e.code) }",
        ),
    ]);
    assert_eq!(
        run(&scratch, "app/main.js", &[]).ok(),
        "own\nmapped\nindex\n[ 1, 2 ]\nmain\nrequire\nimport true /mnt/node_modules/big.js/dist/main.js\n\
         ERR_PACKAGE_PATH_NOT_EXPORTED\nERR_PACKAGE_IMPORT_NOT_DEFINED\nMODULE_NOT_FOUND\nMODULE_NOT_FOUND\n"
    );
}

#[test]
fn a_linked_package_finds_its_dependencies_from_where_it_really_is() {
    let scratch = with_files(&[
        (
            "node_modules/.store/a/node_modules/a/index.js",
            "module.exports = [__dirname, require('b')]",
        ),
        ("node_modules/.store/a/node_modules/b/index.js", "module.exports = 'b'"),
    ]);
    symlink(".store/a/node_modules/a", scratch.mnt("node_modules/a")).unwrap();
    let printed = scratch.js("print(...require('a'))", &[]).ok();
    assert_eq!(printed, "/mnt/node_modules/.store/a/node_modules/a b\n");
}

#[test]
fn commonjs_and_es_modules_import_each_other_in_order() {
    let scratch = with_files(&[
        ("first.mjs", "print('first', typeof require, typeof module, import.meta.url, import.meta.main)"),
        ("old.cjs", "print('old'); exports.a = 1; Object.defineProperty(exports, 'b', { get: () => require('./new.js').b })"),
        ("passes.cjs", "module.exports = require('./old.cjs')"),
        ("new.js", "export const b = 2; export default 3"),
        ("waits.mjs", "await 1"),
        ("data.json", r#"{"c": 4}"#),
        (
            "main.mjs",
            "import './first.mjs'; import whole, { a, b } from './passes.cjs'; import { createRequire } from 'node:module';
             import data from './data.json' with { type: 'json' };
             const require = createRequire(import.meta.url);
             print(a, b, whole === require('./old.cjs'), data.c, require('./new.js').__esModule, require('./new.js').default);
             try { require('./waits.mjs') } catch (error) { print(error.code) }",
        ),
    ]);
    assert_eq!(
        run(&scratch, "main.mjs", &[]).ok(),
        "first undefined undefined file:///mnt/first.mjs false\nold\n1 2 true 4 true 3\nERR_REQUIRE_ASYNC_MODULE\n"
    );
}

#[test]
fn cycles_end_and_include_the_entry_file() {
    let scratch = with_files(&[
        (
            "a.cjs",
            "exports.early = 1; print(require('./b.cjs')); exports.late = 2",
        ),
        (
            "b.cjs",
            "module.exports = [{ ...require('./a.cjs') }, require.main === module]",
        ),
        (
            "c.mjs",
            "import { twice } from './d.mjs'; export const base = 21; print(twice())",
        ),
        (
            "d.mjs",
            "import { base } from './c.mjs'; export const twice = () => base * 2",
        ),
        ("e.cjs", "require('./f.mjs')"),
        ("f.mjs", "import './e.cjs'"),
    ]);
    assert_eq!(run(&scratch, "a.cjs", &[]).ok(), "[ { early: 1 }, false ]\n");
    assert_eq!(run(&scratch, "c.mjs", &[]).ok(), "42\n");
    scratch.js("require('./e.cjs')", &[]).fails(1, "in a cycle");
}

#[test]
fn a_failed_import_can_be_caught_and_tried_again() {
    let scratch = with_files(&[
        ("a.mjs", "import './b.mjs'; export { default } from './later.mjs'"),
        ("b.mjs", "import './a.mjs'"),
        ("throws.mjs", "throw new Error('thrown')"),
        (
            "counts.mjs",
            "export default globalThis.count = (globalThis.count ?? 0) + 1",
        ),
    ]);
    let code =
        "const attempt = (name) => import(name).then((it) => it.default, (error) => error.code ?? error.message);
        print(await attempt('./a.mjs'), await attempt('./b.mjs'), await attempt('./throws.mjs'));
        require('fs').writeFileSync('later.mjs', 'export default 7');
        print(await attempt('./a.mjs'), await attempt('./counts.mjs'), await attempt('./counts.mjs?again'));";
    assert_eq!(
        scratch.js(code, &["--allow=file:*"]).ok(),
        "ERR_MODULE_NOT_FOUND ERR_MODULE_NOT_FOUND thrown\n7 1 2\n"
    );
}

#[test]
fn an_imported_file_has_nodes_ways_and_none_of_the_entry_files_declarations() {
    let scratch = with_files(&[
        ("text", "é"),
        (
            "lib/node.js",
            "const fs = require('fs'); print(fs.readFileSync('text'), __dirname, typeof secret, typeof URL);
             try { fs.writeFileSync('no/file', '') } catch (error) { print(error.code) }",
        ),
    ]);
    let code = "const secret = 1, URL = 2; require('./lib/node'); print(require('fs').readFileSync('text'), __dirname)";
    assert_eq!(
        scratch.js(code, &["--allow=file:**"]).ok(),
        "<Buffer c3 a9> /mnt/lib undefined function\nENOENT\né /mnt\n"
    );
}

#[test]
fn an_error_in_an_imported_file_names_its_own_line() {
    let scratch = with_files(&[
        ("throws.js", "exports.go = () => null.x"),
        ("broken.js", "1;\nlet a = ;"),
        ("a.node", ""),
    ]);
    let thrown = scratch.js("require('./throws').go()", &[]);
    assert_has(
        &thrown.fails(1, "/mnt/throws.js:1:").stderr,
        "  exports.go = () => null.x\n",
    );
    scratch.js("import './broken.js'", &[]).fails(1, "/mnt/broken.js:2:9");
    scratch.js("require('./a.node')", &[]).fails(1, "native addon");
}

#[test]
fn an_import_is_a_read_and_reaches_no_further() {
    let scratch = with_files(&[
        ("keys.json", r#""hidden""#),
        ("notes/a.js", "module.exports = 'private'"),
    ]);
    let outside = scratch.write("outside.js", "print('outside')");
    symlink(&outside, scratch.mnt("link.js")).unwrap();
    let denied = scratch.js("print(require('./keys.json'))", &["--deny=read:keys.json"]);
    assert_eq!(denied.fails(3, "keys.json").stdout, "");
    for specifier in ["./link.js", "../../outside.js", outside.to_str().unwrap(), "/tmp/a.js"] {
        let code = format!(
            "require('fs').writeFileSync('/tmp/a.js', ''); require({})",
            json!(specifier)
        );
        assert_eq!(scratch.js(&code, &[]).fails(1, "Cannot find module").stdout, "");
    }
    let server = crate::support::Server::http(|_| crate::support::Reply::ok(""));
    let code = format!("await fetch('{}' + require('./notes/a'))", server.url("/"));
    scratch
        .js(&code, &["--private=notes/**", &server.allow()])
        .fails(3, "send");
    assert!(server.requests().is_empty());
}

#[test]
fn a_script_outside_the_root_imports_its_neighbours_only_with_code() {
    let scratch = with_files(&[("node_modules/shared/index.js", "module.exports = 'shared'")]);
    scratch.write("tool/near.js", "module.exports = __filename");
    scratch.write("tool/main.js", "print(require('./near'))");
    scratch.write("tool/package.js", "print(require('shared'))");
    scratch.run(&["run", "tool/main.js"]).fails(1, "--code");
    assert_eq!(
        scratch.run(&["run", "--code=tool", "tool/main.js"]).ok(),
        "/code/near.js\n"
    );
    assert_eq!(scratch.run(&["run", "tool/package.js"]).ok(), "shared\n");
}

#[test]
fn a_plugin_imports_no_file_whatever_it_may_read() {
    let scratch = with_files(&[("a.js", "")]);
    scratch.plugin_of(
        "p",
        "uses = ['file_read']",
        "plugin.js",
        "export const run = () => require('/mnt/a.js')",
    );
    scratch
        .call("run", json!({}), &["--plugin=p"])
        .fails(1, "a plugin is one file");
}

#[test]
fn imports_past_a_limit_are_refused() {
    let scratch = with_files(&[("again.js", "delete require.cache[__filename]; require(__filename)")]);
    scratch.put("huge.js", " ".repeat((12 << 20) + 1));
    scratch.put("large.json", format!("{}0", " ".repeat(11 << 20)));
    scratch.put("small.json", "0");
    scratch.js("require('./again')", &[]).fails(4, "500 files long");
    scratch.js("require('./huge')", &[]).fails(4, "limit of 12 MiB");
    let repeat = |name| format!("for (;;) {{ require('{name}'); delete require.cache['{name}'] }}");
    scratch.js(&repeat("/mnt/large.json"), &[]).fails(4, "64 MiB in all");
    scratch.js(&repeat("/mnt/small.json"), &[]).fails(4, "10000 files");
}

#[test]
fn the_cache_follows_a_files_content_and_survives_damage() {
    let scratch = with_files(&[("a.js", "module.exports = 1")]);
    let run = || {
        let nocturn = scratch.nocturn(&["run", "-e", "print(require('./a'))"]);
        nocturn.env("XDG_CACHE_HOME", scratch.path("cache")).run().ok()
    };
    let kept = || {
        let files = walkdir::WalkDir::new(scratch.path("cache"))
            .into_iter()
            .map(|it| it.unwrap().into_path());
        Vec::from_iter(files.filter(|path| path.parent().unwrap().ends_with("imports")))
    };
    assert_eq!([run(), run()], ["1\n", "1\n"]);
    let [first] = kept().try_into().unwrap();
    fs::write(first, "damaged").unwrap();
    assert_eq!(run(), "1\n");
    scratch.put("a.js", "module.exports = 2");
    assert_eq!((run(), kept().len()), ("2\n".to_owned(), 2));
}

#[test]
fn a_run_that_imports_replays_without_the_files() {
    let scratch = with_files(&[
        (
            "node_modules/a/package.json",
            r#"{"type": "module", "exports": "./b.js"}"#,
        ),
        ("node_modules/a/b.js", "export default 5"),
    ]);
    let code = "import a from 'a'; print(a)";
    assert_eq!(scratch.js(code, &["--record=run.jsonl"]).ok(), "5\n");
    fs::remove_dir_all(scratch.mnt("node_modules")).unwrap();
    assert_eq!(scratch.js(code, &["--replay=run.jsonl"]).ok(), "5\n");
}

#[test]
fn a_script_that_only_speaks_of_imports_keeps_its_globals() {
    let code = "// for the import (CSV) step\nvar total = 3; require('os'); print(globalThis.total, 'require(x)')";
    assert_eq!(Scratch::new().js(code, &[]).ok(), "3 require(x)\n");
}

#[test]
fn in_node_mode_a_package_can_make_the_entry_file_a_module() {
    let scratch = with_files(&[
        ("package.json", r#"{"type": "module"}"#),
        ("a.js", "print(this === undefined)"),
    ]);
    assert_eq!(run(&scratch, "a.js", &["--node"]).ok(), "true\n");
    assert_eq!(run(&scratch, "a.js", &[]).ok(), "false\n");
}

#[test]
fn requiring_a_module_that_is_still_running_is_an_error() {
    let scratch = with_files(&[
        ("a.mjs", "import './b.cjs'; export const a = 1"),
        (
            "b.cjs",
            "try { require('./a.mjs') } catch (error) { print(error.code) }",
        ),
    ]);
    assert_eq!(scratch.js("require('./a.mjs')", &[]).ok(), "ERR_REQUIRE_CYCLE_MODULE\n");
}

#[test]
fn what_a_package_expects_of_node_holds_under_any_entry_file() {
    let package = "Promise.resolve('p.cjs').then(require('fs').promises.readFile).then((it) => print(typeof it));
        Error.prepareStackTrace = (_, [site]) => site.isEval(); print(new Error().stack, process.mainModule === require.main)";
    let scratch = with_files(&[("p.cjs", package)]);
    assert_eq!(scratch.js("require('./p.cjs')", &[]).ok(), "false true\nobject\n");
}
