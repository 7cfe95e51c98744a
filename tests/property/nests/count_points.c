// Each line is a domain and perhaps a map, after the values of their parameters: `3 4 |DOMAIN|MAP`.
// Prints how many points isl finds in the domain, or in its image.
#include <isl/map.h>
#include <isl/set.h>
#include <isl/val.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  isl_ctx *context = isl_ctx_alloc();
  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
    char *map = line, *values = strsep(&map, "|"), *domain = strsep(&map, "|");
    isl_set *set = isl_set_read_from_str(context, domain);
    for (int at = 0; at < isl_set_dim(set, isl_dim_param); at++)
      set = isl_set_fix_val(set, isl_dim_param, at, isl_val_read_from_str(context, strsep(&values, " ")));
    if (map) set = isl_set_apply(set, isl_map_read_from_str(context, map));
    set = isl_set_project_out(set, isl_dim_param, 0, isl_set_dim(set, isl_dim_param));
    isl_val *count = isl_set_count_val(set);
    if (!count) return EXIT_FAILURE;
    printf("%ld\n", isl_val_get_num_si(count));
  }
}
