// Files' modes. WASI has none, so the worker puts each in the upper half of the device's number, and the linker sends the C
// library's calls here. Without them, every entry of an archive would be unreadable.

#include <sys/stat.h>

int __real_fstat(int file, struct stat *status);
int __real___wasilibc_nocwd_fstatat(int folder, const char *path, struct stat *status, int flags);

static int with_mode(int failed, struct stat *status) {
  if (failed) return failed;
  status->st_mode |= (status->st_dev >> 32) & 07777;
  status->st_dev &= 0xffffffff;
  return 0;
}

int __wrap_fstat(int file, struct stat *status) { return with_mode(__real_fstat(file, status), status); }

int __wrap___wasilibc_nocwd_fstatat(int folder, const char *path, struct stat *status, int flags) {
  return with_mode(__real___wasilibc_nocwd_fstatat(folder, path, status, flags), status);
}
