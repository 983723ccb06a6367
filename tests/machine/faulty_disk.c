/* Preloaded, it gives a program the file system that the variable FAULT names. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int has(const char *fault, int descriptor, const char *in_name) {
    char link[32], name[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return !strcmp(getenv("FAULT"), fault) && readlink(link, name, sizeof name - 1) > 0 &&
           strstr(name, in_name);
}

void *mmap64(void *at, size_t size, int access, int flags, int descriptor, off64_t offset) {
    if (has("no-shared-memory", descriptor, "-shm")) return errno = ENODEV, MAP_FAILED;
    return mmap(at, size, access, flags, descriptor, offset);
}

ssize_t pwrite64(int descriptor, const void *data, size_t size, off64_t offset) {
    if (has("failing", descriptor, ".hushroom")) return errno = EIO, -1;
    if (has("full", descriptor, "")) return errno = ENOSPC, -1;
    if (has("quota", descriptor, "")) return errno = EDQUOT, -1;
    return pwrite(descriptor, data, size, offset);
}

ssize_t write(int descriptor, const void *data, size_t size) {
    if (has("quota", descriptor, "(deleted)")) return errno = EDQUOT, -1;
    return ((ssize_t (*)(int, const void *, size_t))dlsym(RTLD_NEXT, "write"))(descriptor, data, size);
}

int flock(int descriptor, int operation) {
    if (has("no-locks", descriptor, ".lock")) return errno = ENOLCK, -1;
    return ((int (*)(int, int))dlsym(RTLD_NEXT, "flock"))(descriptor, operation);
}
