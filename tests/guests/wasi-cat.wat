;; A WASI command that copies stdin to stdout. Tests change the descriptors, and the most that it reads at once.
(module
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 2)
  (global $to i32 (i32.const 1))
  (global $most i32 (i32.const 65536))
  (func (export "_start")
    (i32.store (i32.const 0) (i32.const 65536))
    (loop $more
      (i32.store (i32.const 4) (global.get $most))
      (if (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 4)) (then unreachable))
      (if (i32.load (i32.const 4)) (then
        (if (call $write (global.get $to) (i32.const 0) (i32.const 1) (i32.const 8)) (then unreachable))
        (br $more))))))
