/* A routine for each remedy that is chosen by time. Usage: remedies ROUTINE */
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noipa))

enum { N = 160, SLOTS = 8 << 20, KEYS = 100000, BUFFER = 33 << 20, SIDE = 64, ROWS = 24, DEPTH = 400, LENGTH = 1100 };

static float x[N][N], y[N][N], z[N][N];
static unsigned key[KEYS];
double wide[ROWS][LENGTH], factor[ROWS][DEPTH], deep[DEPTH][LENGTH];

typedef struct { double re, im; } pair;
static pair slab[SIDE][16], cube[SIDE][SIDE][SIDE];

APART static void product(float (*c)[N], float (*a)[N], float (*b)[N]) {
    for (int r = 0; r < N; r++)
        for (int k = 0; k < N; k++)
            for (int t = 0; t < N; t++)
                c[r][k] += a[r][t] * b[t][k];
}

APART static long probe(const unsigned *table) {
    long sum = 0;
    for (int i = 0; i < KEYS; i++) {
        for (unsigned v = table[key[i]] + key[i]; v; v >>= 1 + (v & 3)) sum += v & 1;
    }
    return sum;
}

APART static void step(char *scratch) {
    for (long i = 0; i < BUFFER; i += 4096) scratch[i] = 1;
}

APART static double dot(const double *a, const double *b, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

APART static void panel(int rows, int depth, int length) {
    for (int r = 0; r < rows; r++)
        for (int t = 0; t < depth; t++)
            for (int c = 0; c < length; c++)
                wide[r][c] += factor[r][t] * deep[t][c];
}

APART static void pencils(pair (*u)[SIDE][SIDE], pair (*from)[16]) {
    for (int j = 0; j < SIDE; j++)
        for (int first = 0; first < SIDE; first += 16)
            for (int again = 0; again < 4; again++)
                for (int k = 0; k < SIDE; k++)
                    for (int i = 0; i < 16; i++)
                        u[k][j][first + i] = from[k][i];
}

APART static void smooth(const unsigned char *from, unsigned char *to, int w, int h) {
    for (int c = 0; c < w; c++) {
        {
            int edge = from[c] + from[w + c];
            to[c] = edge / 2;
        }
        for (int r = 1; r < h - 1; r++)
            to[r * w + c] = (from[(r - 1) * w + c] + from[(r + 1) * w + c]) / 2;
        {
            int edge = from[(h - 1) * w + c] + from[(h - 2) * w + c];
            to[(h - 1) * w + c] = edge / 2;
        }
    }
}

int main(int count, char **words) {
    const char *name = words[count - 1];
    if (!strcmp(name, "product")) product(z, x, y);
    if (!strcmp(name, "panel")) panel(ROWS, DEPTH, LENGTH);
    if (!strcmp(name, "pencils")) pencils(cube, slab);
    if (!strcmp(name, "smooth")) smooth(calloc(1500, 1000), malloc(1500 * 1000), 1500, 1000);
    for (int i = 0; i < 2000 && !strcmp(name, "dot"); i++) dot(wide[0], wide[1], LENGTH);
    for (int i = 0; i < 160 && !strcmp(name, "step"); i++) {
        char *scratch = malloc(BUFFER);
        step(scratch);
        free(scratch);
    }
    if (strcmp(name, "probe")) return 0;
    unsigned *table = calloc(SLOTS, sizeof *table), seed = 1;
    for (int i = 0; i < KEYS; i++) key[i] = (seed = seed * 1664525 + 1013904223) >> 9;
    return probe(table) == 0;
}
