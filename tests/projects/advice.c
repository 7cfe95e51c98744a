// Each loop with advice has its kinds in a comment.
#include <math.h>
#include <stdio.h>
#include <string.h>
struct p { double x, y, z, m; };
struct v { int n; int *d; };
struct node { struct node *next; int v; };
void ext(int);
static double sq(double x) { return x * x; }
double dot(int n, const double *a, const double *b) { double s = 0;
  for (int i = 0; i < n; i++) s += a[i] * b[i]; // advice: simd
  return s; }
void tri(int n, double a[restrict n][n], double *restrict x) {
  for (int i = 0; i < n; i++) // advice: threads
    for (int j = 0; j <= i; j++) // advice: simd
      x[i] += sq(a[i][j]);
}
void rows(int n, int m, double *a, double *restrict y) {
  for (int i = 0; i < n; i++) y[i] = dot(m, a + i * m, a); // advice: threads
}
void col(int n, double a[restrict n][n]) {
  for (int j = 0; j < n; j++) // advice: threads
    for (int i = 1; i < n; i++) // advice: interchange
      a[i][j] += a[i - 1][j];
}
void roots(int n, double *a, double *b) {
  for (int i = 0; i < n; i++) a[i] = sqrt(b[i]); // advice: math-errno restrict threads
}
void up(char *s) {
  for (size_t i = 0; i < strlen(s); i++) s[i] &= ~32; // advice: hoist
}
void bound(struct v *v) {
  for (int i = 0; i < v->n; i++) v->d[i] += 1; // advice: hoist restrict
}
void fis(int n, double *restrict a, double *restrict b, double *restrict c) {
  for (int i = 1; i < n; i++) { // advice: fission
    a[i] = a[i - 1] * b[i];
    c[i] = b[i] * 2 + 1;
  }
}
void mm(int n, double c[restrict n][n], double a[restrict n][n], double b[restrict n][n]) {
  for (int i = 0; i < n; i++) // advice: threads
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) // advice: tiling
        c[i][j] += a[i][k] * b[k][j];
}
void aos(int n, struct p *p) {
  for (int i = 0; i < n; i++) p[i].m *= 2; // advice: struct-of-arrays threads
}
void scan(int n, int *a) { int s = 0;
  for (int i = 0; i < n; i++) { s += a[i]; a[i] = s; } // advice: serial
}
int find(int n, int *a, int x) {
  for (int i = 0; i < n; i++) if (a[i] == x) return i; // advice: serial
  return -1; }
void hist(int n, int *restrict h, int *restrict k) {
  for (int i = 0; i < n; i++) h[k[i]]++; // advice: threads
}
void show(int n, int *a) {
  for (int i = 0; i < n; i++) printf("%d\n", a[i]); // advice: serial
}
int len(struct node *p) { int n = 0;
  for (; p; p = p->next) n += p->v; // advice: serial
  return n; }
void other(int n) {
  for (int i = 0; i < n; i++) ext(i); // advice: serial
}
void csr(int n, int *r, double *v, double *restrict y) {
  for (int i = 0; i < n; i++) // advice: threads
    for (int k = r[i]; k < r[i + 1]; k++) y[i] += v[k]; // advice: simd
}
_Thread_local int tl;
void tls(int n, int *restrict a) {
  for (int i = 0; i < n; i++) a[i] = tl; // advice: threads
}
void band(int n, int m, double *restrict a) {
  for (int i = 0; i < n; i++) // advice: threads
    for (int j = i; j < m; j++) a[j] += 1;
}
