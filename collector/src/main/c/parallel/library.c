#include "payload.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MPICH_COMM_WORLD = 0x44000000, VERSION_BYTES = 16384 };

Family family;
Word world;
void *helpers[FIRST_CALL];

/* The program may have its own copy of a library's variable, which then is the one in use. */
static void *variable(int id, const void *user) {
    void *found = dlsym(RTLD_DEFAULT, IMPORTS[id]);
    if (!found) dlerror();
    return found ? found : optional_import(id, user);
}

static bool is_of_mpich(void) {
    static const char *const KIN[] = {"MPICH", "Intel(R) MPI", "MVAPICH", "ParaStation"};
    char *version = calloc(1, VERSION_BYTES);
    int length;
    bool found = false;
    if (version && ASK_ABOUT(PMPI_Get_library_version, (Word)version, &length) == 0)
        for (size_t i = 0; i < sizeof KIN / sizeof *KIN; i++) found |= strstr(version, KIN[i]) != NULL;
    free(version);
    /* The standard ABI of MPI 5 has other handles. */
    return found && !strstr(module_path(helpers[ID_PMPI_Comm_rank]), "libmpi_abi");
}

bool identify_library(const void *user, int *rank, int *size) {
    for (int id = 0; id < FIRST_CALL; id++) {
        helpers[id] = id >= ID_ompi_mpi_comm_world ? variable(id, user) : optional_import(id, user);
        if (!helpers[id] && (id <= ID_PMPI_Type_size_x || id == ID_PMPI_Get_library_version)) return false;
    }
    world = helpers[ID_ompi_mpi_comm_world] ? (Word)helpers[ID_ompi_mpi_comm_world] : MPICH_COMM_WORLD;
    family = helpers[ID_ompi_mpi_comm_world] ? OPEN_MPI : is_of_mpich() ? MPICH : UNKNOWN;
    return family != UNKNOWN && ASK_ABOUT(PMPI_Comm_rank, world, rank) == 0 && ASK_ABOUT(PMPI_Comm_size, world, size) == 0;
}

int fortran_integer_bytes(void) {
    int64_t size = 0;
    if (family == OPEN_MPI && helpers[ID_ompi_mpi_integer]) ASK_ABOUT(PMPI_Type_size_x, (Word)helpers[ID_ompi_mpi_integer], &size);
    return size;
}
