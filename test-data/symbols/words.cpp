// Draws deep inline chains out of the standard library. See grid.cpp.
#include "grid.h"
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <unordered_map>

struct Counter {
    virtual ~Counter() = default;
    virtual int count(const std::string &word) = 0;
};

struct Table : Counter {
    std::unordered_map<std::string, int> seen;
    int count(const std::string &word) override { return ++seen[word]; }
};

int words(int n) {
    std::shared_ptr<Counter> counter = std::make_shared<Table>();
    std::map<int, std::vector<std::string>> byCount;
    std::function<std::string(int)> spell = [n](int i) {
        std::ostringstream out;
        out << shared(i) % n;
        return out.str();
    };
    for (int i = 0; i < 50 * n; i++)
        byCount[counter->count(spell(i))].push_back(spell(i));
    std::vector<std::string> &rare = byCount[1];
    std::stable_sort(rare.begin(), rare.end(),
                     [](const auto &a, const auto &b) { return a.size() < b.size(); });
    return int(rare.size());
}
