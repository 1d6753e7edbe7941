// What Wizer runs. The memory that it leaves is what every instance starts with.

#include <Python.h>

#include <sqlite3.h>
#include <unistd.h>

#include "extism.h"

PyObject *init_host_module(void);
void add_locks(sqlite3_vfs *files);

// Without /dev/urandom, SQLite would seed itself from the time alone.
static int draw_for_sqlite(sqlite3_vfs *files, int length, char *bytes) {
  return getentropy(bytes, length) == 0 ? length : 0;
}

static void check(PyStatus status) {
  if (PyStatus_Exception(status)) Py_ExitStatusException(status);
}

void EXPORT(initialize)(void) {
  sqlite3_vfs_find(NULL)->xRandomness = draw_for_sqlite;
  add_locks(sqlite3_vfs_find(NULL));
  PyImport_AppendInittab("_host", init_host_module);

  PyPreConfig early;
  PyPreConfig_InitIsolatedConfig(&early);
  early.utf8_mode = 1;
  check(Py_PreInitialize(&early));

  PyConfig config;
  PyConfig_InitIsolatedConfig(&config);
  config.site_import = 0;
  config.write_bytecode = 0;
  // The hash tables are in the snapshot, so their seed is public whatever it is.
  config.use_hash_seed = 1;
  config.module_search_paths_set = 1;
  check(PyConfig_SetString(&config, &config.home, L"/usr"));
  check(PyWideStringList_Append(&config.module_search_paths, L"/lib"));
  check(Py_InitializeFromConfig(&config));
  PyConfig_Clear(&config);
  if (PyRun_SimpleString("__import__('_guest.snapshot').snapshot.prepare()") != 0) abort();
}
