// Loops of several shapes, with a main that prints a checksum after each.
#include <stdio.h>
#define KERNEL __attribute__((noinline))

struct point { short x, y, z; };
static int grid[40 * 40], other[40 * 40];
static struct point points[300];

KERNEL void columns(int n, const int *in, int *out) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n - 1; j++) out[j * n + i] = in[(j - 1) * n + i] + in[(j + 1) * n + i] + j;
}

KERNEL void mirror(unsigned n, struct point *p) {
  for (unsigned i = 0; i < n; i++) p[i].x += p[n - 1 - i].z + (p[i].y = 3 * i);
}

KERNEL long find(const int *from, const int *to, int wanted) {
  const int *at = from;
  while (at < to && *at != wanted) at += 3;
  return at - from;
}

KERNEL int countdown(int n, int step, const int *in) {
  int sum = 0;
  for (; n > 0; n--) if (in[n * step] & 1) sum += in[n];
  return sum;
}

int main(int argc, char **argv) {
  for (int i = 0; i < 40 * 40; i++) grid[i] = i * 37 % 101;
  for (int n = argc - 1; n < 40; n += 3) {
    columns(n, grid, other);
    mirror(7 * n, points);
    unsigned sum = 0;
    for (int i = 0; i < 300; i++) sum = sum * 31 + other[5 * i] + points[i].x;
    printf("%u %ld %d\n", sum, find(grid, grid + 20 * n, n), countdown(n, 40 - n, grid));
  }
}
