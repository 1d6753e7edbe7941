//! The interceptor that every session has first. It writes a call's last line, after the gate's lines for its rulings.

use nocturn_gate::Ending;
use nocturn_tool::{Cause, Code, Fault, ToolError};

use crate::{Call, Context, Interceptor, Outcome};

pub(crate) struct Audit;

impl Interceptor for Audit {
    fn after_call(&self, _: &Call<'_>, context: &Context, outcome: &mut Outcome) {
        log(context, outcome);
    }
}

/// Logs how a call ended, unless that has been done, and redacts its error. A result that cannot be logged is withheld.
pub(crate) fn log<T>(context: &Context, result: &mut Result<T, ToolError>) {
    if let Err(error) = result {
        context.authority.world.secrets.censor(&mut error.message);
    }
    let mut ending = ending(result);
    if context.has_launched() {
        // A guest words its own error, and may put in it whatever it has read.
        ending = Ending {
            outcome: ending.outcome,
            ..Ending::default()
        };
    }
    if let Err(error) = context.authority.call.finish(ending)
        && result.is_ok()
    {
        *result = Err(error.into());
    }
}

/// What a call's last line says of `result`.
pub(crate) fn ending<T>(result: &Result<T, ToolError>) -> Ending<'_> {
    let Err(error) = result else {
        return Ending {
            outcome: "ok",
            ..Ending::default()
        };
    };
    Ending {
        outcome: match (error.code, error.fault) {
            (Code::Failed, Fault::Limit) => "limit",
            (code, _) => code.as_str(),
        },
        why: matches!(error.code, Code::Denied | Code::UnknownTool).then_some(&error.message),
        by: (error.cause == Some(Cause::Secret)).then_some("leak scanner"),
    }
}
