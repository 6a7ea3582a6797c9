/*
 * Copies a database's results into an empty table of the same shape, with one prepared INSERT for
 * each row and one transaction, and prints the seconds that the inserts took. See store.py.
 */

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COLUMNS = 11 };

static sqlite3_stmt *prepare(sqlite3 *db, const char *sql) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL)) fprintf(stderr, "%s\n", sqlite3_errmsg(db)), exit(2);
    return statement;
}

int main(int argc, char **argv) {
    sqlite3 *from, *to;
    if (argc != 3 || sqlite3_open(argv[1], &from) || sqlite3_open(argv[2], &to)) return 2;
    sqlite3_stmt *about = prepare(from, "SELECT sql, (SELECT count(*) FROM results) FROM sqlite_schema WHERE name = 'results'");
    sqlite3_step(about);
    sqlite3_exec(to, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL", NULL, NULL, NULL);
    sqlite3_exec(to, (const char *)sqlite3_column_text(about, 0), NULL, NULL, NULL);

    sqlite3_int64 count = 0, *values = malloc(sqlite3_column_int64(about, 1) * COLUMNS * sizeof *values);
    for (sqlite3_stmt *rows = prepare(from, "SELECT * FROM results"); sqlite3_step(rows) == SQLITE_ROW;)
        for (int i = 0; i < COLUMNS; i++)
            values[count++] = sqlite3_column_type(rows, i) == SQLITE_NULL ? -1 : sqlite3_column_int64(rows, i);

    struct timespec began, ended;
    clock_gettime(CLOCK_MONOTONIC, &began);
    sqlite3_exec(to, "BEGIN", NULL, NULL, NULL);
    sqlite3_stmt *insert = prepare(to, "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (sqlite3_int64 *row = values; row < values + count; row += COLUMNS) {
        for (int i = 0; i < COLUMNS; i++)
            row[i] < 0 ? sqlite3_bind_null(insert, i + 1) : sqlite3_bind_int64(insert, i + 1, row[i]);
        if (sqlite3_step(insert) != SQLITE_DONE) return 2;
        sqlite3_reset(insert);
    }
    sqlite3_exec(to, "COMMIT", NULL, NULL, NULL);
    clock_gettime(CLOCK_MONOTONIC, &ended);
    printf("%f\n", ended.tv_sec - began.tv_sec + (ended.tv_nsec - began.tv_nsec) / 1e9);
}
