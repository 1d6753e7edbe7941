//! How wasmtime is set up, and how a guest's memory limit is shared out.

use wasmtime::{Config, InstanceAllocationStrategy, PoolingAllocationConfig, ResourceLimiter};

use super::channel;
use super::declarations::Declarations;
use crate::{Failure, Interpreter};

pub(super) const PAGE: u64 = 64 << 10;

/// Enough for an interpreter to recurse thousands of calls deep. Only the part in use is resident.
const WASM_STACK: usize = 48 << 20;

/// The guest's stack, and room for the host functions that it calls.
pub(super) const THREAD_STACK: usize = WASM_STACK + (8 << 20);

/// What the Extism kernel starts with: its own memory, and a page of heap for its one host reference.
const KERNEL: u64 = 18 * PAGE;

const MOST_TABLES: usize = 16;

/// How many entries any table may grow beyond the longest that the module declares.
const TABLE_HEADROOM: u64 = 16 << 10;

/// A memory limit, split into what is spent before the guest starts and what it may then add.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// The pages of the module's own memory at the start.
    pub initial_pages: u64,
    /// The pages by which all memories together may grow.
    pub growth_pages: u64,
    tables: u32,
    table_length: u64,
}

impl Budget {
    pub(super) fn of(declarations: &Declarations<'_>, limit: u64) -> Result<Self, Failure> {
        let is_plain = |memory: &wasmparser::MemoryType| !memory.memory64 && !memory.shared;
        if declarations.memories.len() > 1
            || !declarations.memories.iter().all(is_plain)
            || declarations.tables.len() > MOST_TABLES
        {
            return Err(Failure::Module(format!(
                "a guest may have one 32-bit, unshared memory and {MOST_TABLES} tables"
            )));
        }
        let initial_pages = declarations.memories.first().map_or(0, |memory| memory.initial);
        let tables = declarations.tables.len().max(1) as u32;
        let table_length = declarations
            .tables
            .iter()
            .max()
            .unwrap_or(&0)
            .saturating_add(TABLE_HEADROOM);
        // Tables are charged as if full, because Extism's limiter does not see them grow.
        let table_bytes = table_length.saturating_mul(u64::from(tables) * size_of::<usize>() as u64);
        let spent = [initial_pages.saturating_mul(PAGE), table_bytes, KERNEL];
        let left = spent
            .into_iter()
            .try_fold(limit, u64::checked_sub)
            .ok_or(Failure::Memory)?;
        Ok(Self {
            initial_pages,
            growth_pages: left / PAGE,
            tables,
            table_length,
        })
    }

    /// An engine with room for one instance of the module beside one of the kernel.
    ///
    /// The pooling allocator is what bounds tables, and it makes a fresh instance cheap.
    pub(super) fn engine_config(&self) -> Config {
        let mut pool = PoolingAllocationConfig::new();
        pool.total_core_instances(2)
            .max_core_instance_size(64 << 20)
            // The module's own, its padding, the kernel's, and the heap for references.
            .total_memories(4)
            .max_memories_per_module(2)
            .total_gc_heaps(1)
            .total_tables(self.tables + 1)
            .max_tables_per_module(self.tables)
            .table_elements(self.table_length as usize)
            .total_stacks(0);
        config(pool)
    }
}

/// An engine with room for one instance of an interpreter.
pub(super) fn for_interpreter(interpreter: Interpreter) -> Config {
    let mut pool = PoolingAllocationConfig::new();
    pool.total_core_instances(1)
        .total_memories(1)
        .total_tables(1)
        .total_gc_heaps(0)
        .total_stacks(0);
    // Overwriting the last instance's pages is far cheaper than dropping them and faulting them in again. This covers
    // QuickJS's snapshot, and room to grow by a few large results. Python's is too large, and a run touches little of it.
    let kept = if interpreter == Interpreter::QuickJs {
        10 << 20
    } else {
        0
    };
    pool.linear_memory_keep_resident(kept).table_keep_resident(1 << 20);
    let mut config = config(pool);
    // Or a snapshot with large gaps would be copied in for each instance, instead of being mapped.
    config.memory_guaranteed_dense_image_size(64 << 20);
    config
}

fn config(pool: PoolingAllocationConfig) -> Config {
    let mut config = Config::new();
    config
        .allocation_strategy(InstanceAllocationStrategy::Pooling(pool))
        .max_wasm_stack(WASM_STACK)
        .async_stack_size(THREAD_STACK)
        .native_unwind_info(false)
        .generate_address_map(false);
    config
}

/// The bytes that an instance may still take. Asking for more ends the call.
pub(super) struct MemoryLimiter(pub u64);

impl MemoryLimiter {
    pub(super) fn charge(&mut self, bytes: u64) {
        self.0 = self
            .0
            .checked_sub(bytes)
            .unwrap_or_else(|| channel::fail_and_exit(Failure::Memory));
    }
}

impl ResourceLimiter for MemoryLimiter {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        let before = self.0;
        self.charge(desired.saturating_sub(current) as u64);
        let grows = maximum.is_none_or(|maximum| desired <= maximum);
        if !grows {
            self.0 = before;
        }
        Ok(grows)
    }

    /// The pooling allocator bounds tables.
    fn table_growing(&mut self, _: usize, _: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(true)
    }
}
