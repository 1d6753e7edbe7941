;; A WASI command that saves stdin as out.txt and prints "saved". If it cannot open that, its status is the errno.
(module
  (import "wasi_snapshot_preview1" "path_open"
    (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\00\04\00\00\00\10\00\00")
  (data (i32.const 16) "\30\00\00\00\05\00\00\00")
  (data (i32.const 32) "out.txt")
  (data (i32.const 48) "saved")
  (func (export "_start") (local $errno i32)
    ;; From the preopen, to create or truncate, with the right to write.
    (local.set $errno (call $open (i32.const 3) (i32.const 1) (i32.const 32) (i32.const 7)
      (i32.const 9) (i64.const 64) (i64.const 0) (i32.const 0) (i32.const 12)))
    (if (local.get $errno) (then (call $exit (local.get $errno))))
    (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 4)))
    (drop (call $write (i32.load (i32.const 12)) (i32.const 0) (i32.const 1) (i32.const 8)))
    (drop (call $write (i32.const 1) (i32.const 16) (i32.const 1) (i32.const 8)))))
