//! Fitting a model's script so that its value is seen and, in a session, so that its declarations outlast it.
//!
//! The source is edited in place, and no line moves, so that a stack can name what the model wrote.

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    ArrowFunctionExpression, Class, Declaration, ExportDefaultDeclarationKind, Expression, ForStatementInit,
    ForStatementLeft, Function, IdentifierReference, ImportDeclaration, ImportDeclarationSpecifier, Program,
    ReturnStatement, Statement, VariableDeclaration,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::ScopeFlags;
use oxc_span::{GetSpan, SourceType, Span};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The prelude's function that is given the value.
const KEEP: &str = "__nocturnValue";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Args {
    is_kept: bool,
}

#[derive(Default, Serialize)]
pub(crate) struct Fitted {
    code: String,
    /// The globals that it assigns to, in the place of declaring them.
    names: Vec<String>,
    /// The line and the column of each edit in `code`, from 1 and in bytes, and by how much that lengthened its line.
    edits: Vec<(usize, usize, isize)>,
}

/// `None` if the source is not JavaScript.
pub(crate) fn fit(args: &Args, source: &str) -> Option<Fitted> {
    let allocator = Allocator::default();
    let options = ParseOptions {
        allow_return_outside_function: true,
        ..ParseOptions::default()
    };
    let parse = |kind| Parser::new(&allocator, source, kind).with_options(options).parse();
    // Only a module's grammar is sure of `await`, and only a script's allows all else.
    let kinds = [SourceType::mjs(), SourceType::unambiguous()];
    let program = kinds
        .into_iter()
        .map(parse)
        .find(|it| it.diagnostics.is_empty())?
        .program;
    let mut editor = Editor::default();
    editor.keep_value(&program, args.is_kept);
    // Only the body of a function can return, and that has no `import` declarations.
    let mut returns = Returns(false);
    returns.visit_program(&program);
    if args.is_kept || returns.0 && program.body.iter().any(Statement::is_module_declaration) {
        editor.make_global(&program);
    }
    Some(editor.apply(source))
}

#[derive(Default)]
struct Editor {
    edits: Vec<(Span, String)>,
    names: Vec<String>,
}

impl Editor {
    fn replace(&mut self, start: u32, end: u32, text: impl Into<String>) {
        self.edits.push((Span::new(start, end), text.into()));
    }

    fn insert(&mut self, at: u32, text: impl Into<String>) {
        self.replace(at, at, text);
    }

    fn keep_value(&mut self, program: &Program<'_>, is_kept: bool) {
        let statements = Vec::from_iter(program.body.iter().filter(|it| match it {
            Statement::EmptyStatement(_) => false,
            Statement::ExportNamedDeclaration(export) => !export.specifiers.is_empty(),
            _ => true,
        }));
        let exported = statements.iter().find_map(|statement| match statement {
            Statement::ExportDefaultDeclaration(export) => Some(export),
            _ => None,
        });
        let own = Vec::from_iter(
            statements
                .iter()
                .filter(|it| !matches!(it, Statement::ImportDeclaration(_))),
        );
        if let Some(export) = exported {
            let value = export.declaration.span();
            match &export.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(function) if function.id.is_some() => {
                    self.replace(export.span.start, value.start, "");
                    return self.call_unless_called(function, program);
                }
                ExportDefaultDeclarationKind::ClassDeclaration(class) if class.id.is_some() => {
                    return self.replace(export.span.start, value.start, "");
                }
                kind => {
                    let name = if let ExportDefaultDeclarationKind::Identifier(it) = kind {
                        &it.name
                    } else {
                        ""
                    };
                    let calls =
                        !matches!(kind, ExportDefaultDeclarationKind::ClassDeclaration(_)) && uses(name, program) <= 1;
                    self.replace(export.span.start, value.start, format!(";{KEEP}(("));
                    return self.insert(value.end, format!("),{calls});"));
                }
            }
        }
        match (own.last(), program.directives.last()) {
            (Some(Statement::ExpressionStatement(last)), _) => {
                let is_function = matches!(
                    last.expression.without_parentheses(),
                    Expression::ArrowFunctionExpression(_) | Expression::FunctionExpression(_)
                );
                self.wrap(last.expression.span(), is_function);
            }
            // In a session it is there for later runs.
            (Some(Statement::FunctionDeclaration(function)), _) if own.len() == 1 && !is_kept => {
                self.call_unless_called(function, program);
            }
            (None, Some(text)) => self.wrap(text.expression.span, false),
            _ => {}
        }
    }

    fn wrap(&mut self, value: Span, calls: bool) {
        self.insert(value.start, format!(";{KEEP}(("));
        self.insert(value.end, format!("),{calls})"));
    }

    fn call_unless_called(&mut self, function: &Function<'_>, program: &Program<'_>) {
        let name = function.id.as_ref().map_or("", |id| &id.name);
        let mut inside = Uses(name, 0);
        inside.visit_function(function, ScopeFlags::Function);
        if uses(name, program) == inside.1 {
            self.insert(program.source_text.len() as u32, format!("\n;{KEEP}({name},true)"));
        }
    }

    /// Turns each declaration at the top into an assignment to a global, so that a later run can also make it anew.
    fn make_global(&mut self, program: &Program<'_>) {
        let mut hoisted = String::new();
        for statement in &program.body {
            let mut function =
                |it: &Function<'_>| hoisted.extend(it.name().map(|name| format!("globalThis.{name}={name};")));
            let declaration = match statement {
                Statement::ImportDeclaration(import) => {
                    self.assign_import(import);
                    continue;
                }
                Statement::ExportDefaultDeclaration(export) => {
                    match &export.declaration {
                        ExportDefaultDeclarationKind::FunctionDeclaration(it) => function(it),
                        ExportDefaultDeclarationKind::ClassDeclaration(class) => self.assign_class(class),
                        _ => {}
                    }
                    continue;
                }
                Statement::ExportDeclaration(export) => {
                    self.replace(export.span.start, export.declaration.span().start, "");
                    Some(&export.declaration)
                }
                other if other.is_module_declaration() => {
                    self.replace(other.span().start, other.span().end, ";");
                    continue;
                }
                other => other.as_declaration(),
            };
            match declaration {
                Some(Declaration::FunctionDeclaration(it)) => function(it),
                Some(Declaration::ClassDeclaration(class)) => self.assign_class(class),
                Some(Declaration::VariableDeclaration(it)) if !it.kind.is_using() => self.assign_in_statement(it),
                _ => self.visit_statement(statement),
            }
        }
        if let Some(first) = program.body.first().filter(|_| !hoisted.is_empty()) {
            self.edits
                .insert(0, (Span::empty(first.span().start), format!(";{hoisted}")));
        }
    }

    fn assign_class(&mut self, class: &Class<'_>) {
        if let Some(name) = class.name() {
            self.names.push(name.to_string());
            self.insert(class.span.start, format!(";{name}="));
            self.edits.insert(0, (Span::empty(class.span.end), ";".to_owned()));
        }
    }

    fn assign_in_statement(&mut self, declaration: &VariableDeclaration<'_>) {
        self.assign(declaration, "void(");
        if let Some(last) = declaration.declarations.last() {
            let is_ended = declaration.span.end > last.span.end;
            let start = if last.init.is_none() && !declaration.kind.is_var() {
                "=void 0"
            } else {
                ""
            };
            self.edits.insert(
                0,
                (
                    Span::empty(last.span.end),
                    format!("{start}){}", if is_ended { "" } else { ";" }),
                ),
            );
        }
    }

    /// Puts `start` in the place of its keyword.
    fn assign(&mut self, declaration: &VariableDeclaration<'_>, start: &str) {
        let count = declaration.declarations.len();
        for (index, variable) in declaration.declarations.iter().enumerate() {
            if index == 0 {
                self.replace(declaration.span.start, variable.span.start, start);
            }
            if index + 1 < count && variable.init.is_none() && !declaration.kind.is_var() {
                self.insert(variable.span.end, "=void 0");
            }
            self.names.extend(
                variable
                    .id
                    .get_binding_identifiers()
                    .iter()
                    .map(|it| it.name.to_string()),
            );
        }
    }

    fn assign_import(&mut self, import: &ImportDeclaration<'_>) {
        let module = format!("await import({})", json!(import.source.value.as_str()));
        let mut text = format!("{module};");
        for specifier in import.specifiers.iter().flatten() {
            let member = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => format!("[{}]", json!(it.imported.name().as_str())),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => ".default".to_owned(),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => String::new(),
            };
            text += &format!("{}=({module}){member};", specifier.name());
            self.names.push(specifier.name().to_string());
        }
        self.replace(import.span.start, import.span.end, format!(";{text}"));
    }

    /// Of edits at one place, those that were put at the front of the list come first.
    fn apply(mut self, source: &str) -> Fitted {
        self.edits.sort_by_key(|(span, _)| (span.start, span.end));
        let mut fitted = Fitted {
            names: self.names,
            ..Fitted::default()
        };
        let (mut done, mut line, mut line_start) = (0, 1, 0);
        for (span, text) in self.edits {
            let before = source.get(done..span.start as usize).unwrap_or_default();
            let replaced = span.source_text(source);
            line += before.matches('\n').count();
            line_start = before.rfind('\n').map_or(line_start, |at| fitted.code.len() + at + 1);
            fitted.code += before;
            let breaks = replaced.matches('\n').count();
            if breaks == 0 {
                let longer = text.len().cast_signed() - replaced.len().cast_signed();
                fitted.edits.push((line, fitted.code.len() - line_start + 1, longer));
            }
            fitted.code += &text;
            fitted.code += &"\n".repeat(breaks);
            line += breaks;
            line_start = if breaks > 0 { fitted.code.len() } else { line_start };
            done = span.end as usize;
        }
        fitted.code += source.get(done..).unwrap_or_default();
        fitted
    }
}

/// Finds each `var` that belongs to the top level, although it is inside a block or a loop.
impl<'a> Visit<'a> for Editor {
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}
    fn visit_class(&mut self, _: &Class<'a>) {}

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        if declaration.kind.is_var() {
            self.assign_in_statement(declaration);
        }
    }

    fn visit_for_statement_init(&mut self, init: &ForStatementInit<'a>) {
        match init {
            ForStatementInit::VariableDeclaration(it) if it.kind.is_var() => self.assign(it, ""),
            _ => walk::walk_for_statement_init(self, init),
        }
    }

    fn visit_for_statement_left(&mut self, left: &ForStatementLeft<'a>) {
        match left {
            ForStatementLeft::VariableDeclaration(it) if it.kind.is_var() => self.assign(it, ""),
            _ => walk::walk_for_statement_left(self, left),
        }
    }
}

/// Whether there is a `return` at the top level.
struct Returns(bool);

impl<'a> Visit<'a> for Returns {
    fn visit_expression(&mut self, _: &Expression<'a>) {}
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

    fn visit_return_statement(&mut self, _: &ReturnStatement<'a>) {
        self.0 = true;
    }
}

/// How often `name` is referred to.
fn uses(name: &str, program: &Program<'_>) -> usize {
    let mut uses = Uses(name, 0);
    uses.visit_program(program);
    uses.1
}

struct Uses<'a>(&'a str, usize);

impl Visit<'_> for Uses<'_> {
    fn visit_identifier_reference(&mut self, reference: &IdentifierReference<'_>) {
        self.1 += usize::from(reference.name == self.0);
    }
}
