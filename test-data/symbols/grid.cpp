// With words.cpp, a program that has each kind of C++ routine. Tests find lines by their marks.
// build: g++ -O2 -g -fopenmp grid.cpp words.cpp -o grid
#include "grid.h"
#include <cstdio>

namespace {
int hidden(const ns::Grid<double> &grid, int n) {
    return int(grid.cells[n % 7]) / (n | 1); // HIDDEN
}
} // namespace

static inline void spawn(double *a, int n) {
#pragma omp parallel
#pragma omp single
    {
#pragma omp task
        a[0] = n * a[1]; // TASK
    }
}

double total(const double *a, int n) {
    double sum = 0;
    auto add = [&](int count) {
#pragma omp parallel for reduction(+ : sum)
        for (int i = 0; i < count; i++)
            sum += a[i] / (i + 3); // LAMBDA
    };
    add(n);
    return sum;
}

// Taking their addresses gives these routines out-of-line copies beside the inlined ones.
int (*volatile keepHidden)(const ns::Grid<double> &, int) = hidden;
int (*volatile keepShared)(int) = shared;

int main(int argc, char **) {
    int n = argc * 100;
    ns::Grid<double> fine(n);
    ns::Grid<float> coarse(n);
    for (int step = 0; step < argc; step++) {
        fine.sweep(n);
        coarse.sweep(n);
    }
    spawn(&fine[0], argc);
    std::printf("%g %g\n", total(&fine[0], n), coarse[1]);
    return hidden(fine, argc) + shared(argc) + words(argc);
}
