// The numbers of system errors, as Node has them on Linux.

import { expectType, outOfRange } from "../checks.js";

/** @type {Record<string, [number, string]>} */
export const SYSTEM_ERRORS = {
  E2BIG: [-7, "argument list too long"],
  EACCES: [-13, "permission denied"],
  EADDRINUSE: [-98, "address already in use"],
  EADDRNOTAVAIL: [-99, "address not available"],
  EAFNOSUPPORT: [-97, "address family not supported"],
  EAGAIN: [-11, "resource temporarily unavailable"],
  EAI_AGAIN: [-3001, "temporary failure"],
  EAI_NONAME: [-3008, "unknown node or service"],
  EALREADY: [-114, "connection already in progress"],
  EBADF: [-9, "bad file descriptor"],
  EBUSY: [-16, "resource busy or locked"],
  ECANCELED: [-125, "operation canceled"],
  ECONNABORTED: [-103, "software caused connection abort"],
  ECONNREFUSED: [-111, "connection refused"],
  ECONNRESET: [-104, "connection reset by peer"],
  EDESTADDRREQ: [-89, "destination address required"],
  EEXIST: [-17, "file already exists"],
  EFAULT: [-14, "bad address in system call argument"],
  EFBIG: [-27, "file too large"],
  EHOSTUNREACH: [-113, "host is unreachable"],
  EINTR: [-4, "interrupted system call"],
  EINVAL: [-22, "invalid argument"],
  EIO: [-5, "i/o error"],
  EISCONN: [-106, "socket is already connected"],
  EISDIR: [-21, "illegal operation on a directory"],
  ELOOP: [-40, "too many symbolic links encountered"],
  EMFILE: [-24, "too many open files"],
  EMSGSIZE: [-90, "message too long"],
  ENAMETOOLONG: [-36, "name too long"],
  ENETDOWN: [-100, "network is down"],
  ENETUNREACH: [-101, "network is unreachable"],
  ENFILE: [-23, "file table overflow"],
  ENOBUFS: [-105, "no buffer space available"],
  ENODEV: [-19, "no such device"],
  ENOENT: [-2, "no such file or directory"],
  ENOMEM: [-12, "not enough memory"],
  ENONET: [-64, "machine is not on the network"],
  ENOPROTOOPT: [-92, "protocol not available"],
  ENOSPC: [-28, "no space left on device"],
  ENOSYS: [-38, "function not implemented"],
  ENOTCONN: [-107, "socket is not connected"],
  ENOTDIR: [-20, "not a directory"],
  ENOTEMPTY: [-39, "directory not empty"],
  ENOTSOCK: [-88, "socket operation on non-socket"],
  ENOTSUP: [-95, "operation not supported on socket"],
  EOVERFLOW: [-75, "value too large for defined data type"],
  EPERM: [-1, "operation not permitted"],
  EPIPE: [-32, "broken pipe"],
  EPROTO: [-71, "protocol error"],
  EPROTONOSUPPORT: [-93, "protocol not supported"],
  EPROTOTYPE: [-91, "protocol wrong type for socket"],
  ERANGE: [-34, "result too large"],
  EROFS: [-30, "read-only file system"],
  ESHUTDOWN: [-108, "cannot send after transport endpoint shutdown"],
  ESPIPE: [-29, "invalid seek"],
  ESRCH: [-3, "no such process"],
  ETIMEDOUT: [-110, "connection timed out"],
  ETXTBSY: [-26, "text file is busy"],
  EXDEV: [-18, "cross-device link not permitted"],
  UNKNOWN: [-4094, "unknown error"],
  EOF: [-4095, "end of file"],
  ENXIO: [-6, "no such device or address"],
  EMLINK: [-31, "too many links"],
  EHOSTDOWN: [-112, "host is down"],
  EREMOTEIO: [-121, "remote I/O error"],
  ENOTTY: [-25, "inappropriate ioctl for device"],
  EILSEQ: [-84, "illegal byte sequence"],
  ESOCKTNOSUPPORT: [-94, "socket type not supported"],
  ENODATA: [-61, "no data available"],
  EUNATCH: [-49, "protocol driver not attached"],
  ENOEXEC: [-8, "exec format error"],
};

export function getSystemErrorMap() {
  return new Map(Object.entries(SYSTEM_ERRORS).map(([name, [number, message]]) => [number, [name, message]]));
}

/** @type {(number: number, part: 0 | 1) => string} */
function lookUp(number, part) {
  expectType("err", number, "number");
  if (number >= 0 || !Number.isSafeInteger(number)) throw outOfRange("err", "a negative integer", number);
  return getSystemErrorMap().get(number)?.[part] ?? `Unknown system error ${number}`;
}

/** @param {number} number */
export const getSystemErrorName = (number) => lookUp(number, 0);
/** @param {number} number */
export const getSystemErrorMessage = (number) => lookUp(number, 1);
