// As renamed.c, for C++.
#include <string>
#include <vector>

#define KEEP __attribute__((noinline))
#define LOOP(factor) for (int i = 0; i < int(n); i++) v = v * factor + i

volatile int v;

struct Left { virtual ~Left() {} long left = 0; };
struct Right { virtual void relax(int) {} virtual ~Right() {} long right = 0; };

struct Mesh : Left, virtual Right {
    KEEP explicit Mesh(int n) { LOOP(7000001); }
    KEEP ~Mesh() override { int n = v; LOOP(7000003); }
    void relax(int n) override { LOOP(7000005); }
    KEEP void operator()(int n) const { LOOP(7000007); }
    KEEP void operator[](int n) { LOOP(7000009); }
    KEEP explicit operator bool() const { int n = v; LOOP(7000011); return v; }
    KEEP void operator<(int n) const { LOOP(7000013); }
};

KEEP std::string tagged(int n) { LOOP(7000015); return {}; }

namespace ns {
inline namespace v2 { KEEP void versioned(int n) { LOOP(7000017); } }
namespace { KEEP void hidden(int n) { LOOP(7000019); } }
}

template <class T, unsigned N> KEEP void tile(T n) { LOOP(N); }

static KEEP void overloaded(const std::vector<double> &, std::size_t n) { LOOP(7000025); }
static KEEP void overloaded(const char *, long n) { LOOP(7000027); }

KEEP void host(int count) {
    auto body = [](int n) KEEP { LOOP(7000029); };
    body(count);
}

extern "C" KEEP void plain(int n) { LOOP(7000031); }

int main(int n, char **) {
    Mesh mesh(n);
    mesh(n), mesh[n], mesh < n, tagged(n), ns::versioned(n), ns::hidden(n);
    tile<unsigned long, 7000021>(n), tile<short, 7000023>(n);
    overloaded(std::vector<double>(), n), overloaded("", n), host(n), plain(n);
    return bool(mesh);
}
