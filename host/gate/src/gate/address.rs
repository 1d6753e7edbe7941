//! Rulings on where a permitted name leads. A manifest's ceiling is on the name, since its author cannot know the address.

use std::net::IpAddr;
use std::sync::Arc;

use super::{Call, Denial, Principal};
use crate::{Action, NetTarget, Permit};

impl Call {
    /// Rules on reaching the host of `name` at `address`, as [`Self::check`] would but for the ceiling and the
    /// send, which are on the name.
    pub async fn check_address(&self, name: &Permit<NetTarget>, address: IpAddr) -> Result<(), Denial> {
        self.without_ceiling()
            .check_all([Action::Net(name.at(address))].into_iter())
            .await
    }

    /// Whether [`Self::check_address`] would allow it without asking.
    pub fn is_address_covered(&self, name: &Permit<NetTarget>, address: IpAddr) -> bool {
        self.without_ceiling().is_covered(&name.at(address))
    }

    fn without_ceiling(&self) -> Self {
        let mut principal = Principal::clone(&self.principal);
        principal.ceilings.hosts = None;
        let mut call = self.on_behalf_of(Arc::new(principal), &self.tool);
        // A recording lists the hosts that a ceiling must have, and an address is not one.
        call.is_watched = false;
        call
    }
}
