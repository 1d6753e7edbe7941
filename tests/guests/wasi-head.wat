;; A WASI command that prints the first four bytes of the file `numbers`, which it leaves open, and then its stdin.
(module
  (import "wasi_snapshot_preview1" "path_open"
    (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 32) "numbers")
  (func $print (param $file i32) (param $most i32)
    (i32.store (i32.const 0) (i32.const 1024))
    (i32.store (i32.const 4) (local.get $most))
    (if (call $read (local.get $file) (i32.const 0) (i32.const 1) (i32.const 4)) (then unreachable))
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))
  (func (export "_start")
    ;; From the preopen, with the right to read.
    (if (call $open (i32.const 3) (i32.const 1) (i32.const 32) (i32.const 7)
      (i32.const 0) (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 12)) (then unreachable))
    (call $print (i32.load (i32.const 12)) (i32.const 4))
    (call $print (i32.const 0) (i32.const 4096))))
