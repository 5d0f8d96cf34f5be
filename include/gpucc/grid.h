/* libgpucc-grid: a global grid of 1, 2 or 3 dimensions, split among MPI ranks with a device each.
 *
 * Failures are reported as the runtime's are, and no function exits or aborts.
 *
 * Every rank must make the calls that are marked "collective", in the same order. If one rank's
 * arguments are wrong, or differ from the others', such a call fails on all with the same status
 * and message, and changes nothing.
 *
 * An update talks only to neighbours. If one fails, or if the ranks make different calls, the grid
 * is spoilt: each rank's present call, or one of its next, fails, and so do all after that.
 *
 * Those checks are within one grid. All ranks must also keep one order between the calls on
 * different grids, and between them and gpucc_grid_create, as with MPI's own blocking calls.
 * Otherwise they wait for ever.
 *
 * A handle is never reused: using a destroyed grid or exchange is an error, also to destroy it.
 *
 * One thread at a time may use a grid with its exchanges, and it must be one that may call MPI. A
 * null stream is the default stream of the grid's device. */
#ifndef GPUCC_GRID_H
#define GPUCC_GRID_H

#include <gpucc/grid_layout.h>
#include <gpucc/runtime.h>

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The grid ---- */

typedef struct gpucc_grid_state *gpucc_grid;

/* How halos get from a device to MPI. */
typedef enum {
  GPUCC_GRID_AUTOMATIC = 0, /* as GPUCC_GRID_TRANSPORT says, or else direct where MPI can */
  GPUCC_GRID_STAGED = 1,    /* through pinned memory */
  GPUCC_GRID_DIRECT = 2     /* MPI gets device pointers */
} gpucc_grid_transport;

enum { GPUCC_GRID_NO_HALO = -0x8000 };

/* Only `size` is needed. */
typedef struct {
  int size[GPUCC_GRID_AXES]; /* global cells, without halos; 0 for the axes that the grid lacks */
  int halo[GPUCC_GRID_AXES]; /* 0 means 1, and GPUCC_GRID_NO_HALO means 0 */
  int is_periodic[GPUCC_GRID_AXES];
  int parts[GPUCC_GRID_AXES];     /* the ranks along an axis; 0 leaves the choice to the library */
  double origin[GPUCC_GRID_AXES]; /* the lower corner of the first cell */
  double length[GPUCC_GRID_AXES]; /* of the whole grid; 0 means 1 */
  const int *device;              /* this rank's; null chooses by the rank on the node */
  gpucc_grid_transport transport; /* this rank's */
} gpucc_grid_config;

/* Owned by the grid. Later versions add members at the end. */
typedef struct {
  int dimensions;
  int rank, ranks;
  int parts[GPUCC_GRID_AXES];
  int position[GPUCC_GRID_AXES]; /* this rank's among the parts; in rank order x varies fastest */
  int device;
  gpucc_grid_transport transport; /* staged or direct */
} gpucc_grid_info;

/* Collective. Splits a grid among a communicator's ranks, and makes each rank's device the calling
 * thread's current one. The library talks on its own copies of the communicator. */
GPUCC_API gpucc_status gpucc_grid_create(gpucc_grid *grid, MPI_Comm communicator,
                                         const gpucc_grid_config *config);

/* Collective, and due before MPI_Finalize. Releases the grid with its exchanges and the fields that
 * it has allocated, even if it fails. Null is ignored. */
GPUCC_API gpucc_status gpucc_grid_destroy(gpucc_grid grid);

/* Null for a null or destroyed grid. */
GPUCC_API const gpucc_grid_info *gpucc_grid_get_info(gpucc_grid grid);

/* ---- Fields ---- */

/* The caller sets the first two members. Along an axis of n cells, a stagger of
 *    0  gives n points, at the cells' centres;
 *    1  gives n + 1, on the faces. A cell's rank owns its lower face, and the last rank the end;
 *   -1  gives n - 1, on the inner faces. A cell's rank owns its upper face.
 * A periodic axis has n points with any stagger, since its two ends are one face. */
typedef struct {
  size_t element_bytes;
  int stagger[GPUCC_GRID_AXES];
  gpucc_grid_layout layout;
  void *data; /* on the device: the point (0, 0, 0), so the lower halos come before it */
} gpucc_grid_field;

/* Collective. Sets the layout, and allocates the field, filled with zeros. Rows are padded, so that
 * the first point that each owns is aligned for the device's widest accesses. */
GPUCC_API gpucc_status gpucc_grid_alloc(gpucc_grid grid, gpucc_grid_field *field);

/* Frees what gpucc_grid_alloc gave, and makes `data` null. Null `data` is ignored. */
GPUCC_API gpucc_status gpucc_grid_free(gpucc_grid grid, gpucc_grid_field *field);

/* For memory of your own, which the runtime must know. It sets only the layout, without padding.
 * You may then raise the pitches, and must set `data`. */
GPUCC_API gpucc_status gpucc_grid_lay_out(gpucc_grid grid, gpucc_grid_field *field);

/* Collective. After the stream's work, copies all ranks' own points to one array on the host of
 * `root`, with x fastest and no gaps. Only there do `global` and its size in bytes matter. */
GPUCC_API gpucc_status gpucc_grid_gather(gpucc_grid grid, const gpucc_grid_field *field, int root,
                                         void *global, size_t bytes, gpucc_stream stream);

/* ---- Halo updates ---- */

/* The plan and the buffers for updating the halos of certain fields together. */
typedef struct gpucc_grid_exchange_state *gpucc_grid_exchange;

/* A rank that is its own neighbour copies on the device. For measurements, this flag sends those
 * halos through MPI like any others. */
enum { GPUCC_GRID_SEND_TO_SELF = 1 };

/* Collective. The exchange keeps the fields' addresses, so give each of two buffers that take turns
 * its own. */
GPUCC_API gpucc_status gpucc_grid_exchange_create(gpucc_grid_exchange *exchange, gpucc_grid grid,
                                                  const gpucc_grid_field *fields, size_t count,
                                                  unsigned flags);

/* Waits for the exchange's work on the device, and releases it. Null is ignored. */
GPUCC_API gpucc_status gpucc_grid_exchange_destroy(gpucc_grid_exchange exchange);

/* Fills the halos, with their edges and corners, after the stream's earlier work and before its
 * later work. Beyond the ends of an axis that is not periodic, the points beside a rank's own stay
 * as they are, for boundary conditions, and reach its neighbours' halos as its own points do. */
GPUCC_API gpucc_status gpucc_grid_update(gpucc_grid_exchange exchange, gpucc_stream stream);

/* The same in two halves. The first only queues the packing, on the stream itself. The
 * second waits for the packing and the messages, and for nothing that was queued in between. That
 * work must not use the halos, nor write to the boundary boxes. Several exchanges may be under way,
 * if all ranks end them in the same order. */
GPUCC_API gpucc_status gpucc_grid_update_begin(gpucc_grid_exchange exchange, gpucc_stream stream);
GPUCC_API gpucc_status gpucc_grid_update_end(gpucc_grid_exchange exchange);

/* Together these hold each of a rank's own points once. Only the interior can be empty. */
typedef struct {
  gpucc_grid_box interior;
  gpucc_grid_box boundary[2 * GPUCC_GRID_AXES];
  int boundary_count;
} gpucc_grid_boxes;

/* Parts the points that neighbours need from the rest. The field needs only its layout. Along x the
 * boxes start at multiples of 32, so that a warp's accesses stay whole and aligned. */
GPUCC_API gpucc_status gpucc_grid_get_boxes(gpucc_grid grid, const gpucc_grid_field *field,
                                            gpucc_grid_boxes *boxes);

#ifdef __cplusplus
}
#endif

#endif
