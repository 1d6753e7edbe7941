// The module `_host`, through which the prelude reaches the host, and the exports, through which the host reaches it.

#include <Python.h>

#include "extism.h"

// The response that the host has placed in this memory instead of in the kernel.
static PyObject *placed;

static uint64_t store(const char *bytes, size_t length) {
  uint64_t handle = extism_alloc(length), word;
  size_t done = 0;
  for (; done + sizeof word <= length; done += sizeof word) {
    memcpy(&word, bytes + done, sizeof word);
    extism_store_u64(handle + done, word);
  }
  for (; done < length; done++) extism_store_u8(handle + done, (uint8_t)bytes[done]);
  return handle;
}

static PyObject *load(uint64_t start, size_t length, uint64_t (*load_word)(uint64_t), uint32_t (*load_byte)(uint64_t)) {
  PyObject *loaded = PyBytes_FromStringAndSize(NULL, length);
  if (!loaded) return NULL;
  char *bytes = PyBytes_AS_STRING(loaded);
  size_t done = 0;
  for (uint64_t word; done + sizeof word <= length; done += sizeof word) {
    word = load_word(start + done);
    memcpy(bytes + done, &word, sizeof word);
  }
  for (; done < length; done++) bytes[done] = load_byte(start + done);
  return loaded;
}

char *EXPORT(make_room)(size_t length) {
  Py_XSETREF(placed, PyBytes_FromStringAndSize(NULL, length));
  if (!placed) abort();
  return PyBytes_AS_STRING(placed);
}

static PyObject *take_placed(void) {
  PyObject *response = placed;
  placed = NULL;
  return response ? response : PyBytes_FromString("");
}

static PyObject *call(PyObject *module, PyObject *args) {
  const char *request;
  Py_ssize_t length;
  if (!PyArg_ParseTuple(args, "y#", &request, &length)) return NULL;
  uint64_t handle = nocturn_call(store(request, length));
  PyObject *response = handle ? load(handle, extism_length(handle), extism_load_u64, extism_load_u8) : take_placed();
  extism_reset();
  return response;
}

static PyObject *compute(PyObject *module, PyObject *args) {
  const char *line, *bytes;
  Py_ssize_t line_length, bytes_length;
  if (!PyArg_ParseTuple(args, "s#y#", &line, &line_length, &bytes, &bytes_length)) return NULL;
  nocturn_compute(line, line_length, bytes, bytes_length);
  return take_placed();
}

PyObject *init_host_module(void) {
  static PyMethodDef functions[] = {{"call", call, METH_VARARGS}, {"compute", compute, METH_VARARGS}, {}};
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_host", .m_methods = functions};
  return PyModuleDef_Init(&module);
}

// Has `_guest.serve` answer the input, and returns the Extism status.
static int serve(const char *export) {
  PyObject *input = load(0, extism_input_length(), extism_input_load_u64, extism_input_load_u8);
  PyObject *guest = input ? PyImport_ImportModule("_guest") : NULL;
  PyObject *answer = guest ? PyObject_CallMethod(guest, "serve", "sO", export, input) : NULL;
  int has_failed = 1;
  const char *output = "error: failed: the program has broken the interpreter";
  Py_ssize_t length = strlen(output);
  if (!answer || !PyArg_ParseTuple(answer, "py#", &has_failed, &output, &length)) PyErr_Clear();
  uint64_t handle = store(output, length);
  if (has_failed) extism_error_set(handle);
  else extism_output_set(handle, length);
  Py_XDECREF(answer);
  Py_XDECREF(guest);
  Py_XDECREF(input);
  return has_failed;
}

int EXPORT(call_tool)(void) { return serve(__func__); }
int EXPORT(check_syntax)(void) { return serve(__func__); }
int EXPORT(compile_file)(void) { return serve(__func__); }
int EXPORT(list_tools)(void) { return serve(__func__); }
int EXPORT(run_script)(void) { return serve(__func__); }
