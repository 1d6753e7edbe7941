// Locks between one program's connections to a database. WASI has none, and without any, two writers would lose rows.

#include <sqlite3.h>
#include <string.h>

typedef struct Holder {
  struct Holder *next;
  sqlite3_file *file;
  const char *path;
  int level;
} Holder;

static Holder *holders;
static sqlite3_io_methods locking;
static int (*open_file)(sqlite3_vfs *, const char *, sqlite3_file *, int, int *);
static int (*close_file)(sqlite3_file *);

static Holder **place_of(sqlite3_file *file) {
  Holder **place = &holders;
  while ((*place)->file != file) place = &(*place)->next;
  return place;
}

// The strongest lock that another connection has on the same database.
static int others_level(const Holder *own) {
  int level = SQLITE_LOCK_NONE;
  for (const Holder *other = holders; other; other = other->next) {
    if (other != own && other->level > level && strcmp(other->path, own->path) == 0) level = other->level;
  }
  return level;
}

static int lock(sqlite3_file *file, int level) {
  Holder *own = *place_of(file);
  if (own->level >= level) return SQLITE_OK;
  int in_the_way = level == SQLITE_LOCK_SHARED     ? SQLITE_LOCK_PENDING
                   : level == SQLITE_LOCK_RESERVED ? SQLITE_LOCK_RESERVED
                                                   : SQLITE_LOCK_SHARED;
  if (others_level(own) >= in_the_way) return SQLITE_BUSY;
  own->level = level;
  return SQLITE_OK;
}

static int unlock(sqlite3_file *file, int level) {
  Holder *own = *place_of(file);
  if (own->level > level) own->level = level;
  return SQLITE_OK;
}

static int check_reserved(sqlite3_file *file, int *is_reserved) {
  Holder *own = *place_of(file);
  *is_reserved = own->level >= SQLITE_LOCK_RESERVED || others_level(own) >= SQLITE_LOCK_RESERVED;
  return SQLITE_OK;
}

static int close_holder(sqlite3_file *file) {
  Holder **place = place_of(file), *own = *place;
  *place = own->next;
  sqlite3_free(own);
  return close_file(file);
}

// SQLite keeps `path` until the file is closed.
static int open_holder(sqlite3_vfs *files, const char *path, sqlite3_file *file, int flags, int *granted) {
  int status = open_file(files, path, file, flags, granted);
  if (status != SQLITE_OK || !path || !(flags & SQLITE_OPEN_MAIN_DB)) return status;
  Holder *own = sqlite3_malloc(sizeof *own);
  if (!own) return SQLITE_NOMEM;
  *own = (Holder){holders, file, path, SQLITE_LOCK_NONE};
  holders = own;
  locking = *file->pMethods;
  close_file = locking.xClose;
  locking.xLock = lock;
  locking.xUnlock = unlock;
  locking.xCheckReservedLock = check_reserved;
  locking.xClose = close_holder;
  file->pMethods = &locking;
  return SQLITE_OK;
}

void add_locks(sqlite3_vfs *files) {
  open_file = files->xOpen;
  files->xOpen = open_holder;
}
