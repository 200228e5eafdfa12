// Shared by both units of the C++ fixture, so that each compiles its own copy.
#include <vector>

namespace ns {
template <class T> struct Grid {
    std::vector<T> cells;
    explicit Grid(int n) : cells(n, T(1)) {}
    T &operator[](int i) { return cells[i]; }
    void sweep(int n) {
#pragma omp parallel for
        for (int i = 0; i < n; i++)
            cells[i] = cells[i] * cells[i] + n; // SWEEP
    }
};
} // namespace ns

inline int shared(int x) {
    return x * x * 77 + x / 13; // SHARED
}

int words(int n);
