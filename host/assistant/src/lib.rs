//! A model that uses the tools: in a chat with the user, or as an agent with a brief. Its calls take the same path as
//! anyone's.

mod agents;
mod assistant;
mod chat;
mod settings;
mod turn;

pub use agents::{Agent, Agents, Scheduler};
pub use assistant::Assistant;
pub use chat::{Chat, ChatObserver, Chats, Frontend, Summary, TurnInput, Wake};
pub use settings::ModelSettings;
pub use turn::Budget;
