;; Stands in for WASI while `seed_hash_maps` runs. It reports success, and leaves the caller's zeros as they are.
(module (func (export "random_get") (param i32 i32) (result i32) (i32.const 0)))
