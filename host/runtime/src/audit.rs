//! The interceptor that every session has first. It writes a call's last line, after the gate's lines for its rulings.

use nocturn_tool::{Code, Fault, ToolError};

use crate::{Call, Context, Interceptor, Outcome};
pub(crate) struct Audit;

impl Interceptor for Audit {
    fn after_call(&self, _: &Call<'_>, context: &Context, outcome: &mut Outcome) {
        log(context, outcome);
    }
}

/// Logs how a call ended, unless that has been done, and redacts its error. A result that cannot be logged is withheld.
pub(crate) fn log<T>(context: &Context, result: &mut Result<T, ToolError>) {
    if let Err(error) = context.authority.call.finish(outcome(result))
        && result.is_ok()
    {
        *result = Err(error.into());
    }
    if let Err(error) = result {
        context.authority.world.secrets.censor(&mut error.message);
    }
}

/// The `outcome` of a call's last line.
pub(crate) fn outcome<T>(result: &Result<T, ToolError>) -> &'static str {
    match result {
        Ok(_) => "ok",
        Err(ToolError {
            code: Code::Failed,
            fault: Fault::Limit,
            ..
        }) => "limit",
        Err(error) => error.code.as_str(),
    }
}
