// Local time. WASI's C library knows only UTC, so the linker sends CPython's calls here, and they ask `_guest.zone`.

#include <Python.h>

#include <time.h>

struct tm *__wrap_localtime_r(const time_t *instant, struct tm *fields) {
  // It is not imported here, because CPython asks for the time while it is still starting.
  PyObject *zone = Py_XNewRef(PyDict_GetItemString(PyImport_GetModuleDict(), "_guest.zone"));
  PyObject *found = zone ? PyObject_CallMethod(zone, "at", "L", (long long)*instant) : NULL;
  int offset = 0, is_summer = 0;
  // The prelude keeps each name for good.
  const char *name = "UTC";
  if (!found || !PyArg_ParseTuple(found, "ips", &offset, &is_summer, &name)) PyErr_Clear();
  Py_XDECREF(found);
  Py_XDECREF(zone);
  time_t local = *instant + offset;
  if (!gmtime_r(&local, fields)) return NULL;
  fields->tm_gmtoff = offset;
  fields->tm_isdst = is_summer;
  fields->tm_zone = name;
  return fields;
}

static long offset_at(time_t instant) {
  struct tm fields;
  return __wrap_localtime_r(&instant, &fields) ? fields.tm_gmtoff : 0;
}

// A time that the clocks showed twice is the first of the two, unless it is said not to be summer time.
time_t __wrap_mktime(struct tm *fields) {
  enum { DAY = 24 * 60 * 60 };
  int is_winter = fields->tm_isdst == 0;
  time_t local = timegm(fields);
  long before = offset_at(local - DAY), after = offset_at(local + DAY);
  int is_after = offset_at(local - after) == after && (is_winter || offset_at(local - before) != before);
  time_t instant = local - (is_after ? after : before);
  return __wrap_localtime_r(&instant, fields) ? instant : -1;
}
