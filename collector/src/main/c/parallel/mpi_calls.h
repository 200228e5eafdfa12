/* The MPI calls that are followed: X(C name, Fortran name, arguments in C, role, then the places,
 * from 1, of the arguments that the role needs).
 *
 *   SEND, SEND_LATER   count, type, destination, communicator
 *   RECEIVE            status, communicator (0 if there is none)
 *   POST               source (0 if there is none); its last argument is a request. So is RECEIVE_LATER
 *   AWAIT, TEST        requests, flag, indices, number completed (0 for each that it lacks); statuses come last
 *   EXCHANGE           count, type, destination, communicator; its last argument is a status
 *   POST_EXCHANGE      the same; its last argument is a request
 *   ALIKE              count, type, root (0 if there is none)
 *   TO_ALL             count, type, 0, communicator: that much from every rank
 *   ROOTED             the others' count and type, the root's count and type; root and communicator follow
 *   ROOTED_V           the same, with an array of counts for the root
 *   OWN_V, SUM_V       counts, type, 0, communicator: this rank's count, or all of them
 *   ONE_SIDED          count, type, target, window
 *   FETCH              as ONE_SIDED, with data that comes to the caller */

#define AND_IMMEDIATE(X, Name, name, count, ...) X(Name, name, count, __VA_ARGS__) X(I##name, i##name, count + 1, __VA_ARGS__)
#define COLLECTIVE(X, Name, name, count, role, ...)                                                           \
    AND_IMMEDIATE(X, Name, name, count, role, __VA_ARGS__) X(Name##_init, name##_init, count + 2, role + LATER, __VA_ARGS__)

#define POINT_TO_POINT(X)                                                                                     \
    AND_IMMEDIATE(X, Send, send, 6, SEND, 2, 3, 4, 6) AND_IMMEDIATE(X, Ssend, ssend, 6, SEND, 2, 3, 4, 6)     \
    AND_IMMEDIATE(X, Bsend, bsend, 6, SEND, 2, 3, 4, 6) AND_IMMEDIATE(X, Rsend, rsend, 6, SEND, 2, 3, 4, 6)   \
    X(Recv, recv, 7, RECEIVE, 7, 6) X(Mrecv, mrecv, 5, RECEIVE, 5, 0)                                         \
    X(Irecv, irecv, 7, POST, 4) X(Imrecv, imrecv, 5, POST, 0)                                                 \
    X(Sendrecv, sendrecv, 12, EXCHANGE, 2, 3, 4, 11) X(Sendrecv_replace, sendrecv_replace, 9, EXCHANGE, 2, 3, 4, 8) \
    X(Isendrecv, isendrecv, 12, POST_EXCHANGE, 2, 3, 4, 11)                                                   \
    X(Isendrecv_replace, isendrecv_replace, 9, POST_EXCHANGE, 2, 3, 4, 8)                                     \
    X(Probe, probe, 4, PLAIN, 0) X(Mprobe, mprobe, 5, PLAIN, 0)                                               \
    X(Iprobe, iprobe, 5, POLL, 0) X(Improbe, improbe, 6, POLL, 0)                                             \
    X(Send_init, send_init, 7, SEND_LATER, 2, 3, 4, 6) X(Ssend_init, ssend_init, 7, SEND_LATER, 2, 3, 4, 6)   \
    X(Bsend_init, bsend_init, 7, SEND_LATER, 2, 3, 4, 6) X(Rsend_init, rsend_init, 7, SEND_LATER, 2, 3, 4, 6) \
    X(Recv_init, recv_init, 7, RECEIVE_LATER, 4) X(Start, start, 1, START, 0) X(Startall, startall, 2, START, 0) \
    X(Request_free, request_free, 1, FREE_REQUEST, 0) X(Cancel, cancel, 1, PLAIN, 0)                          \
    X(Wait, wait, 2, AWAIT, 1) X(Waitall, waitall, 3, AWAIT, 2) X(Waitany, waitany, 4, AWAIT, 2, 0, 3)        \
    X(Waitsome, waitsome, 5, AWAIT, 2, 0, 4, 3) X(Test, test, 3, TEST, 1, 2) X(Testall, testall, 4, TEST, 2, 3) \
    X(Testany, testany, 5, TEST, 2, 4, 3) X(Testsome, testsome, 5, TEST, 2, 0, 4, 3)                          \
    X(Request_get_status, request_get_status, 3, POLL, 0) X(Buffer_detach, buffer_detach, 2, PLAIN, 0)

#define COLLECTIVES(X)                                                                                        \
    COLLECTIVE(X, Barrier, barrier, 1, PLAIN, 0) COLLECTIVE(X, Bcast, bcast, 5, ALIKE, 2, 3, 4)               \
    COLLECTIVE(X, Reduce, reduce, 7, ALIKE, 3, 4, 6) COLLECTIVE(X, Allreduce, allreduce, 6, ALIKE, 3, 4)      \
    COLLECTIVE(X, Scan, scan, 6, ALIKE, 3, 4) COLLECTIVE(X, Exscan, exscan, 6, ALIKE, 3, 4)                   \
    COLLECTIVE(X, Reduce_scatter_block, reduce_scatter_block, 6, ALIKE, 3, 4)                                 \
    COLLECTIVE(X, Reduce_scatter, reduce_scatter, 6, OWN_V, 3, 4, 0, 6)                                       \
    COLLECTIVE(X, Gather, gather, 8, ROOTED, 2, 3, 5, 6)                                                      \
    COLLECTIVE(X, Gatherv, gatherv, 9, ROOTED_V, 2, 3, 5, 7)                                                  \
    COLLECTIVE(X, Scatter, scatter, 8, ROOTED, 5, 6, 2, 3)                                                    \
    COLLECTIVE(X, Scatterv, scatterv, 9, ROOTED_V, 6, 7, 2, 4)                                                \
    COLLECTIVE(X, Allgather, allgather, 7, ALIKE, 5, 6)                                                       \
    COLLECTIVE(X, Allgatherv, allgatherv, 8, OWN_V, 5, 7, 0, 8)                                               \
    COLLECTIVE(X, Alltoall, alltoall, 7, TO_ALL, 5, 6, 0, 7)                                                  \
    COLLECTIVE(X, Alltoallv, alltoallv, 9, SUM_V, 6, 8, 0, 9)                                                 \
    COLLECTIVE(X, Alltoallw, alltoallw, 9, PLAIN, 0)                                                          \
    COLLECTIVE(X, Neighbor_allgather, neighbor_allgather, 7, PLAIN, 0)                                        \
    COLLECTIVE(X, Neighbor_allgatherv, neighbor_allgatherv, 8, PLAIN, 0)                                      \
    COLLECTIVE(X, Neighbor_alltoall, neighbor_alltoall, 7, PLAIN, 0)                                          \
    COLLECTIVE(X, Neighbor_alltoallv, neighbor_alltoallv, 9, PLAIN, 0)                                        \
    COLLECTIVE(X, Neighbor_alltoallw, neighbor_alltoallw, 9, PLAIN, 0)

#define WINDOWS(X)                                                                                            \
    X(Put, put, 8, ONE_SIDED, 2, 3, 4, 8) X(Rput, rput, 9, ONE_SIDED, 2, 3, 4, 8)                             \
    X(Get, get, 8, FETCH, 2, 3, 4, 8) X(Rget, rget, 9, FETCH, 2, 3, 4, 8)                                     \
    X(Accumulate, accumulate, 9, ONE_SIDED, 2, 3, 4, 9) X(Raccumulate, raccumulate, 10, ONE_SIDED, 2, 3, 4, 9) \
    X(Get_accumulate, get_accumulate, 12, FETCH, 5, 6, 7, 12)                                                 \
    X(Rget_accumulate, rget_accumulate, 13, FETCH, 5, 6, 7, 12) X(Fetch_and_op, fetch_and_op, 7, PLAIN, 0)    \
    X(Compare_and_swap, compare_and_swap, 7, PLAIN, 0) X(Win_create, win_create, 6, PLAIN, 0)                 \
    X(Win_allocate, win_allocate, 6, PLAIN, 0) X(Win_allocate_shared, win_allocate_shared, 6, PLAIN, 0)       \
    X(Win_create_dynamic, win_create_dynamic, 3, PLAIN, 0) X(Win_free, win_free, 1, FREE_GROUP, 0)            \
    X(Win_fence, win_fence, 2, PLAIN, 0) X(Win_start, win_start, 3, PLAIN, 0)                                 \
    X(Win_complete, win_complete, 1, PLAIN, 0) X(Win_post, win_post, 3, PLAIN, 0)                             \
    X(Win_wait, win_wait, 1, PLAIN, 0) X(Win_test, win_test, 2, POLL, 0) X(Win_lock, win_lock, 4, PLAIN, 0)   \
    X(Win_unlock, win_unlock, 2, PLAIN, 0) X(Win_lock_all, win_lock_all, 2, PLAIN, 0)                         \
    X(Win_unlock_all, win_unlock_all, 1, PLAIN, 0) X(Win_flush, win_flush, 2, PLAIN, 0)                       \
    X(Win_flush_all, win_flush_all, 1, PLAIN, 0) X(Win_flush_local, win_flush_local, 2, PLAIN, 0)             \
    X(Win_flush_local_all, win_flush_local_all, 1, PLAIN, 0) X(Win_sync, win_sync, 1, POLL, 0)

#define FILE_CALL(X, name, count, ...) X(File_##name, file_##name, count, __VA_ARGS__)
#define TRANSFERS(X, way)                                                                                     \
    FILE_CALL(X, way, 5, ALIKE, 3, 4) FILE_CALL(X, way##_all, 5, ALIKE, 3, 4)                                 \
    FILE_CALL(X, way##_at, 6, ALIKE, 4, 5) FILE_CALL(X, way##_at_all, 6, ALIKE, 4, 5)                         \
    FILE_CALL(X, way##_shared, 5, ALIKE, 3, 4) FILE_CALL(X, way##_ordered, 5, ALIKE, 3, 4)                    \
    FILE_CALL(X, i##way, 5, ALIKE, 3, 4) FILE_CALL(X, i##way##_all, 5, ALIKE, 3, 4)                           \
    FILE_CALL(X, i##way##_at, 6, ALIKE, 4, 5) FILE_CALL(X, i##way##_at_all, 6, ALIKE, 4, 5)                   \
    FILE_CALL(X, i##way##_shared, 5, ALIKE, 3, 4) FILE_CALL(X, way##_ordered_begin, 4, ALIKE, 3, 4)           \
    FILE_CALL(X, way##_ordered_end, 3, PLAIN, 0)                                                              \
    FILE_CALL(X, way##_all_begin, 4, ALIKE, 3, 4) FILE_CALL(X, way##_all_end, 3, PLAIN, 0)                    \
    FILE_CALL(X, way##_at_all_begin, 5, ALIKE, 4, 5) FILE_CALL(X, way##_at_all_end, 3, PLAIN, 0)

#define FILES(X)                                                                                              \
    FILE_CALL(X, open, 5, PLAIN, 0) FILE_CALL(X, close, 1, PLAIN, 0) FILE_CALL(X, sync, 1, PLAIN, 0)          \
    FILE_CALL(X, set_view, 6, PLAIN, 0) FILE_CALL(X, set_size, 2, PLAIN, 0) FILE_CALL(X, seek, 3, PLAIN, 0)   \
    TRANSFERS(X, read) TRANSFERS(X, write)

#define MANAGEMENT(X)                                                                                         \
    X(Init, init, 2, INIT, 0) X(Init_thread, init_thread, 4, INIT, 0) X(Finalize, finalize, 0, FINALIZE, 0)   \
    X(Abort, abort, 2, ABORT, 0) X(Comm_rank, comm_rank, 2, POLL, 0) X(Comm_size, comm_size, 2, POLL, 0)      \
    X(Comm_dup, comm_dup, 2, PLAIN, 0) X(Comm_split, comm_split, 4, PLAIN, 0)                                 \
    X(Comm_split_type, comm_split_type, 5, PLAIN, 0) X(Comm_create, comm_create, 3, PLAIN, 0)                 \
    X(Cart_create, cart_create, 6, PLAIN, 0) X(Cart_sub, cart_sub, 3, PLAIN, 0)                               \
    X(Intercomm_create, intercomm_create, 6, PLAIN, 0) X(Comm_free, comm_free, 1, FREE_GROUP, 0)              \
    X(Comm_disconnect, comm_disconnect, 1, FREE_GROUP, 0) X(Comm_create_group, comm_create_group, 4, PLAIN, 0) \
    X(Comm_idup, comm_idup, 3, PLAIN, 0) X(Intercomm_merge, intercomm_merge, 3, PLAIN, 0)                     \
    X(Graph_create, graph_create, 6, PLAIN, 0) X(Dist_graph_create, dist_graph_create, 9, PLAIN, 0)           \
    X(Dist_graph_create_adjacent, dist_graph_create_adjacent, 10, PLAIN, 0)

#define MPI_CALLS(X) POINT_TO_POINT(X) COLLECTIVES(X) WINDOWS(X) FILES(X) MANAGEMENT(X)

/* What we ask of the library ourselves. */
#define MPI_HELPERS(X)                                                                                        \
    X(PMPI_Comm_rank) X(PMPI_Comm_size) X(PMPI_Comm_test_inter) X(PMPI_Comm_group) X(PMPI_Comm_remote_group)  \
    X(PMPI_Win_get_group) X(PMPI_Group_translate_ranks) X(PMPI_Group_free) X(PMPI_Type_size_x)                \
    X(PMPI_Comm_f2c) X(PMPI_Type_f2c) X(PMPI_Win_f2c) X(PMPI_Request_f2c) X(PMPI_Get_library_version)         \
    X(ompi_mpi_comm_world) X(ompi_mpi_integer) X(MPI_F_STATUS_IGNORE) X(MPI_F_STATUSES_IGNORE)                \
    X(MPI_F08_STATUS_IGNORE) X(MPI_F08_STATUSES_IGNORE)
