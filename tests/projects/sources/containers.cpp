#include <array>
#include <span>
#include <vector>

class Matrix {
    std::vector<double> cells;
    int columns;
public:
    double &operator()(int row, int column) { return cells[row * columns + column]; }
    void damp() {
        for (std::size_t i = 1; i < cells.size(); i++)
            cells[i] = cells[i - 1] / 2;
    }
};

static inline void clear(std::span<float> all) {
    for (float &x : all)
        x = 0;
}

void reset(std::vector<std::array<float, 3>> &points, Matrix &m) {
    for (auto &point : points)
        clear(point);
    m.damp();
}

void fill(Matrix &m, int rows, int columns) {
    for (int c = 0; c < columns; c++)
        for (int r = 0; r < rows; r++)
            m(r, c) = 1;
}

double checked(const std::vector<double> &v, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += v.at(i);
    return sum;
}
