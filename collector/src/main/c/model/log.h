/* One log for each process image, which SimulatorLog.java reads as it grows. A record is a word with
 * its kind and, above the low byte, its length in words; then its fields; then perhaps a
 * NUL-terminated text. */
#ifndef LOG_H
#define LOG_H

#include "model.h"

/* In the order of LogRecord.Kind, each with its fields. A place is a module and an offset in it. */
typedef enum {
    PROCESS_RECORD,          /* pid; the program */
    COLUMN_RECORD,           /* the name of the next column of counts */
    MODULE_RECORD,           /* number, inode; the path */
    THREAD_RECORD,           /* number, the system's id */
    TIME_RECORD,             /* nanoseconds, for the counts that follow */
    COUNTS_RECORD,           /* thread, place, object or -1, then the columns */
    END_RECORD,              /* all counts have been written */
    NODE_RECORD,             /* number, parent, NodeKind, place; a region's name */
    PATH_RECORD,             /* the nodes of the regions and of the calls, for the counts that follow */
    UNBALANCED_RECORD,       /* whether it is the beginning that is missing; the region */
    TOO_MANY_REGIONS_RECORD,
    PAUSE_RECORD,
    OBJECT_RECORD,           /* see objects.c */
    TOO_MANY_OBJECTS_RECORD,
    REUSE_RECORD,            /* see sites.c */
    SITE_RECORD,
    ILLEGAL_RECORD,          /* from a front end: the place of an instruction that it cannot run, and its bytes */
    LONG_DOUBLE_RECORD,      /* from a front end: a module whose arithmetic it changes */
    WINDOW_RECORD,           /* one begins: whether it is long */
    WEIGHT_RECORD,           /* the Weights of the counts that follow; 0 for levels that are not warm */
    UNTRACED_RECORD,         /* as COUNTS_RECORD, for executions between windows */
    SKIMMED_RECORD,          /* the same, for those that were skimmed */
} RecordKind;

/* Counts the logs that have been begun. What one log was told, the next must be told again. */
extern unsigned log_number;

/* Drops what has not been written yet. */
void restart_log(void);

void log_record(RecordKind kind, const uint64_t *fields, unsigned count, const char *text);

/* Must come before a record that names the module. */
void log_module(uint32_t module);

void flush_log(void);

bool is_loader(uint32_t module);
bool is_openmp_runtime(uint32_t module);

/* At most so many bytes of a text, with a NUL. */
char *copy_text(const char *text, size_t length);

#endif
