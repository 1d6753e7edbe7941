//! Rulings on where a permitted name leads. A manifest's ceiling is on the name, since its author cannot know the address.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Call, Denial, Principal};
use crate::{NetTarget, Permit};

impl Call {
    /// Rules on reaching the host of `name` at `address`, as [`Self::check`] would but for the ceiling.
    pub async fn check_address(&self, name: &Permit<NetTarget>, address: IpAddr) -> Result<(), Denial> {
        self.without_ceiling().check(name.at(address)).await.map(drop)
    }

    /// Whether [`Self::check_address`] would allow it without asking.
    pub fn is_address_covered(&self, name: &Permit<NetTarget>, address: IpAddr) -> bool {
        self.without_ceiling().is_covered(&name.at(address))
    }

    fn without_ceiling(&self) -> Self {
        Self {
            run: self.run.clone(),
            number: self.number,
            parent: self.parent,
            principal: Arc::new(Principal {
                hosts: None,
                ..Principal::clone(&self.principal)
            }),
            tool: self.tool.clone(),
            question_lock: self.question_lock.clone(),
            deferred: self.deferred.clone(),
            // The last line is the original's to write.
            finished: AtomicBool::new(true),
            // A recording lists the hosts that a ceiling must have, and an address is not one.
            is_watched: false,
        }
    }
}
