// Generated from api/openapi.json by `make client-types`. Do not edit.

export interface paths {
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Check that the daemon is up */
        get: operations["getHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check that the daemon can read its store
         * @description Answers 503 `store_unavailable` when it cannot.
         */
        get: operations["getReadiness"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read the daemon's metrics
         * @description Totals over all tenants, which any tenant's key may read.
         */
        get: operations["getMetrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read this document */
        get: operations["getOpenApi"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/plane/raycast": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cast a ray at a plane */
        post: operations["raycastPlane"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/segment/project": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Project a point onto a segment
         * @description A segment of no length gives its first end, and `t` 0.
         */
        post: operations["projectOnSegment"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/meshes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the meshes
         * @description A page of large records ends before `limit`, so follow `next` until it is null.
         */
        get: operations["listMeshes"];
        put?: never;
        /**
         * Upload a mesh
         * @description The body is the file, raw or as the one file of a form: OBJ, STL, PLY, OFF, glTF, GLB, or JSON (plain, Unity's or a three.js BufferGeometry), told from its content. It may be sent with `Content-Encoding: gzip`. Vertices and triangles keep the file's order. A sewing pattern gets 415, and goes to `/v1/sessions/{id}/import`.
         */
        post: operations["uploadMesh"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/meshes/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        /** Read a mesh's record */
        get: operations["getMesh"];
        put?: never;
        post?: never;
        /**
         * Delete a mesh
         * @description Refused while a session, or its undo history, holds the mesh.
         */
        delete: operations["deleteMesh"];
        options?: never;
        /**
         * Ask whether a mesh is stored
         * @description Hash a file and ask this, to skip the upload of a known one.
         */
        head: operations["hasMesh"];
        patch?: never;
        trace?: never;
    };
    "/v1/meshes/{id}/keep": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Keep a mesh
         * @description Keeps a mesh that was made with `keep` false, so that it stays until it is deleted. A token may keep any mesh that it can read.
         */
        post: operations["keepMesh"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/meshes/{id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        /**
         * Download a mesh
         * @description Draw this and not the original file: loaders renumber vertices. Every format keeps the triangles' order. JSON and OBJ keep vertex numbers too; PLY and GLB split vertices at UV seams, and GLB then has the original index in `_VERTEX`.
         */
        get: operations["exportMesh"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/meshes/{id}/raycast": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cast rays at a mesh
         * @description Watertight: no ray slips through a shared edge or vertex.
         */
        post: operations["raycastMesh"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/meshes/{id}/raycast/batch": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cast rays in bulk
         * @description Binary, little-endian and in mesh space; at most 4 million rays. An invalid ray misses.
         */
        post: operations["raycastMeshBatch"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/meshes/{id}/boundary": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        /**
         * Read a mesh's boundary loops
         * @description Edge ids count through the loops, and never change for a stored mesh.
         */
        get: operations["getBoundary"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/meshes/{id}/snap": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Find the nearest boundary point */
        post: operations["snapToBoundary"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the sessions */
        get: operations["listSessions"];
        put?: never;
        /** Create or restore a session */
        post: operations["createSession"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        /** Read a session */
        get: operations["getSession"];
        put?: never;
        post?: never;
        /** Delete a session */
        delete: operations["deleteSession"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/panels/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The panel, percent-encoded.
                 * @example front
                 */
                name: components["parameters"]["PanelName"];
            };
            cookie?: never;
        };
        /** Read a panel */
        get: operations["getPanel"];
        /**
         * Add or move a panel
         * @description Its lists follow it. Another mesh is refused while it has lists, unless `lists` is `carry`.
         */
        put: operations["putPanel"];
        post?: never;
        /**
         * Delete a panel
         * @description Refused while it has lists.
         */
        delete: operations["deletePanel"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/pick": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Find the cursor
         * @description Snaps over all panels, or the named one. Changes nothing.
         */
        post: operations["pick"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/import": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Import a pattern, or a mesh of many pieces
         * @description Adds the file's pieces as panels, in one change. The file is a DXF, SVG or GarmentCode pattern, or any mesh file, and is sent as for an upload. A token needs `can_upload`. A GarmentCode design's stitches become lists and seams. After a failure the session is as it was.
         */
        post: operations["importFile"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/undo": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Undo a change
         * @description History keeps up to the last 100 changes. The revision rises.
         */
        post: operations["undo"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/redo": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Redo an undone change */
        post: operations["redo"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/edit": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make several changes as one
         * @description The changes are made in order, as one revision and one undo step. If one fails, none is made. With `If-Match`, a request that is sent again is never applied twice.
         */
        post: operations["edit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/lists/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The list, percent-encoded.
                 * @example hem
                 */
                name: components["parameters"]["ListName"];
            };
            cookie?: never;
        };
        /** Read a list */
        get: operations["getList"];
        /**
         * Set a whole list
         * @description Edges that form no run, and places on different loops, are `not_contiguous`.
         */
        put: operations["putList"];
        post?: never;
        /** Delete a list */
        delete: operations["deleteList"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/lists/{name}/gather": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The list, percent-encoded.
                 * @example hem
                 */
                name: components["parameters"]["ListName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Add the picked edge to a list
         * @description Starts the list, or grows it at the end that the edge touches. A retry is harmless.
         */
        post: operations["gather"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/lists/{name}/reverse": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The list, percent-encoded.
                 * @example hem
                 */
                name: components["parameters"]["ListName"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Turn a list round */
        post: operations["reverseList"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/seams/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The seam, percent-encoded.
                 * @example side
                 */
                name: components["parameters"]["SeamName"];
            };
            cookie?: never;
        };
        /** Read a seam, with its stitches */
        get: operations["getSeam"];
        /**
         * Set a seam
         * @description The start of `a` meets the start of `b`, or its end if `flip`. The seam follows later changes to its lists and panels.
         */
        put: operations["putSeam"];
        post?: never;
        /** Delete a seam */
        delete: operations["deleteSeam"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/find_seams": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Find the seams of panels that touch
         * @description Finds the stretches of unsewn boundary that run along each other, whatever their vertex counts. The session changes only with `apply`.
         */
        post: operations["findSeams"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/fold": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Fold a flat layout into a front and a back
         * @description Shares panels that lie in one plane between two layers, and moves each until its seams face their partners. The session changes only with `apply`.
         */
        post: operations["fold"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/placing": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        /**
         * Check the panels' places round the body
         * @description Names the seams whose panels are set where they cannot meet, as a sleeve on the wrong arm is. A seam is left out while one of its panels has `placed` false. Without a body there are no warnings.
         */
        get: operations["checkPlacing"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/body": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        /** Read the body */
        get: operations["getBody"];
        /**
         * Set or move the body
         * @description The body is the figure to dress. It is held, undone and restored like a panel, but is never picked or sewn. It need not be watertight.
         */
        put: operations["putBody"];
        post?: never;
        /** Delete the body */
        delete: operations["deleteBody"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/drape": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Drape the garment on the body
         * @description Closes the seams round the body, lets the cloth settle, and stores the result: the weld's mesh at new positions. Without a body or pins, the garment is closed, weightless and filled out. The session stays as it is, and is not locked meanwhile. A repeat is answered from the store, and a client that hangs up stops the work.
         *
         *     With `Accept: application/x-ndjson`, lines of progress come first, and the last line is the answer or a problem. The status is then 200, unless the request is refused before the work starts.
         */
        post: operations["drape"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/sew": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Sew the panels into one mesh
         * @description Stores a mesh of all panels in world space, and leaves the session as it is. Its parts are the panels in name order, then, for a bridge, one for each seam. Seams that share boundary are `overlapping_seams`; `cannot_sew` names the seam at fault.
         */
        post: operations["sew"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Open the sewing workbench
         * @description A daemon that was built without its pages says here how to add them.
         */
        get: operations["getWorkbench"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/docs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Open this document in a viewer
         * @description A daemon that was built without its pages says here how to add them.
         */
        get: operations["getDocs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/assets/{file}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a file of the pages
         * @description `licenses.txt` has the notices of the bundled libraries, and `picking.wasm` is the client's module, if the build made it.
         */
        get: operations["getAsset"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @description x, y, z. */
        Vector: number[];
        /** @description 4 by 4, column-major. */
        Matrix: number[];
        /** @description 1 to 128 bytes of UTF-8 without control characters, other than `.` and `..`. */
        Name: string;
        /** @description The SHA-256 of the file in lower-case hex, when it was read with the default options; otherwise opaque. It is also opaque when an earlier release misread the file, and its mesh still has that id. */
        MeshId: string;
        /** @description 128 random bits. */
        SessionId: string;
        /** @description Starts at 1 and rises with each change. */
        Revision: number;
        /**
         * @description Which faces a ray can hit. Default: `double`.
         * @enum {string}
         */
        Side: "double" | "front" | "back";
        VectorInput: components["schemas"]["Vector"] | {
            x: number;
            y: number;
            z?: number;
            isVector2?: boolean;
            isVector3?: boolean;
        } | Float32Array | Float64Array;
        PairInput: number[] | {
            x: number;
            y: number;
            isVector2?: boolean;
        } | Float32Array | Float64Array;
        QuaternionInput: number[] | {
            x: number;
            y: number;
            z: number;
            w: number;
        } | {
            _x: number;
            _y: number;
            _z: number;
            _w: number;
            isQuaternion?: boolean;
        } | Float32Array | Float64Array;
        MatrixInput: components["schemas"]["Matrix"] | {
            elements: components["schemas"]["Matrix"] | Float32Array | Float64Array;
            isMatrix4?: boolean;
        } | Record<`e${0 | 1 | 2 | 3}${0 | 1 | 2 | 3}`, number> | Float32Array | Float64Array;
        /** @description Scales, then rotates, then moves. */
        TransformParts: {
            position?: components["schemas"]["VectorInput"];
            rotation?: components["schemas"]["QuaternionInput"];
            scale?: components["schemas"]["VectorInput"];
        };
        /** @description From mesh space to world space; affine and invertible. Default: identity. */
        TransformInput: components["schemas"]["MatrixInput"] | components["schemas"]["TransformParts"];
        /** @description The direction may have any length but zero. */
        DirectedRay: {
            origin: components["schemas"]["VectorInput"];
            direction: components["schemas"]["VectorInput"];
        };
        /** @description From `start` through `end` and beyond. */
        TwoPointRay: {
            start: components["schemas"]["VectorInput"];
            end: components["schemas"]["VectorInput"];
        };
        /** @description A three.js camera, perspective or orthographic. */
        Camera: {
            matrix_world: components["schemas"]["MatrixInput"];
            projection_matrix: components["schemas"]["MatrixInput"];
        };
        /** @description The ray of three.js's `Raycaster.setFromCamera`. */
        CameraRay: {
            camera: components["schemas"]["Camera"];
            /** @description The pointer, from -1 to 1 with y up. */
            ndc: components["schemas"]["PairInput"];
            /** @description Width and height in pixels, for `max_pixels`. */
            viewport?: components["schemas"]["PairInput"];
        };
        Ray: components["schemas"]["DirectedRay"] | components["schemas"]["TwoPointRay"] | components["schemas"]["CameraRay"];
        Plane: {
            points: components["schemas"]["VectorInput"][];
            transform?: components["schemas"]["TransformInput"];
        } | {
            point: components["schemas"]["VectorInput"];
            normal: components["schemas"]["VectorInput"];
            transform?: components["schemas"]["TransformInput"];
        } | {
            coefficients: number[] | Float32Array | Float64Array;
            transform?: components["schemas"]["TransformInput"];
        } | {
            normal: components["schemas"]["VectorInput"];
            constant: number;
            isPlane?: boolean;
            transform?: components["schemas"]["TransformInput"];
        } | {
            mesh: components["schemas"]["MeshId"];
            /** @description Default: 0. */
            triangle?: number;
            transform?: components["schemas"]["TransformInput"];
        };
        PlaneRaycastRequest: {
            ray: components["schemas"]["Ray"];
            plane: components["schemas"]["Plane"];
        };
        /** @description The ray's line meets the plane. With `behind`, that is before the origin and `distance` is negative. */
        PlaneCrossing: {
            /** @enum {string} */
            status: "hit" | "behind";
            distance: number;
            point: components["schemas"]["Vector"];
            normal: components["schemas"]["Vector"];
        };
        /** @description The ray runs beside the plane, or in it. */
        PlaneMiss: {
            /** @enum {string} */
            status: "parallel" | "coplanar";
            distance: null;
            point: null;
            normal: components["schemas"]["Vector"];
        };
        PlaneRaycast: components["schemas"]["PlaneCrossing"] | components["schemas"]["PlaneMiss"];
        SegmentProjectionRequest: {
            point: components["schemas"]["VectorInput"];
            segment: components["schemas"]["VectorInput"][];
            /** @description A length. Default: 1e-5 of the segment's. */
            tolerance?: number;
        };
        SegmentProjection: {
            /** @description The segment's nearest point. */
            point: components["schemas"]["Vector"];
            t: number;
            distance: number;
            /** @description To the infinite line. */
            line_distance: number;
            /** @description Whether `distance` is within `tolerance`. */
            on_segment: boolean;
        };
        /** @description A mesh as plain JSON. Arrays are flat, nested, typed, or made of `{x,y,z}` objects. Other members are ignored. */
        MeshFile: {
            /** @description Three numbers a vertex. */
            vertices: unknown[] | Record<string, never>;
            /** @description Three vertex indices a triangle. */
            triangles?: unknown[] | Record<string, never>;
            /** @description Stands for `triangles`. */
            indices?: unknown[] | Record<string, never>;
            /** @description Stands for `triangles`. */
            faces?: unknown[] | Record<string, never>;
            /** @description Two numbers a vertex. */
            uv?: unknown[] | Record<string, never>;
            /** @description Two numbers a triangle corner. */
            corner_uv?: unknown[] | Record<string, never>;
            parts?: components["schemas"]["Part"][];
        } & {
            [key: string]: unknown;
        };
        Bounds: {
            min: components["schemas"]["Vector"];
            max: components["schemas"]["Vector"];
        };
        /** @description Counts after welding, without unused vertices and degenerate or duplicate triangles. */
        Topology: {
            vertices: number;
            edges: number;
            triangles: number;
            /** @description Joined through shared vertices. */
            components: number;
            /** @description Vertices minus edges plus triangles. */
            euler: number;
            boundary_edges: number;
            boundary_loops: number;
            /** @description Edges of three or more triangles. */
            non_manifold_edges: number;
            /** @description Edges whose two triangles are wound against each other. */
            inconsistent_edges: number;
            /** @description Triangles with a repeated vertex. */
            degenerate_triangles: number;
            /** @description Twins in a double-sided component. */
            duplicate_triangles: number;
        };
        /** @description A named run of triangles, such as an OBJ group. */
        Part: {
            name: string;
            first_triangle: number;
            triangle_count: number;
        };
        /**
         * @description A unit of length.
         * @enum {string}
         */
        Unit: "m" | "cm" | "mm" | "in";
        /** @description What a pattern marks on a piece. Only a mesh of the format `pattern` has marks. */
        Marks: {
            /** @description Boundary vertices. `/boundary` and `side_at` use them unless `corner_angle` or `corner_span` is given. */
            corners: number[];
            /** @description Boundary vertices. */
            notches: number[];
            /** @description The direction of the grain, as x and y. */
            grain: number[];
            /** @description The lines that are drawn inside the piece, in the mesh's own space. */
            lines: components["schemas"]["Vector"][][];
        };
        Warning: {
            /** @description A mesh's record may have `hairline_cracks`, `t_junctions` and `no_boundary`. */
            code: string;
            detail: string;
            /** @description With `hairline_cracks`: the `weld` to upload with, which closes them. */
            weld?: number;
        };
        /** @description The record of a stored mesh. */
        Mesh: {
            id: components["schemas"]["MeshId"];
            /** @enum {string} */
            format: "obj" | "json" | "stl" | "ply" | "off" | "gltf" | "glb" | "pattern" | "sewn" | "draped";
            /**
             * Format: date-time
             * @description When the mesh was stored. A mesh from a store of format 1 has the time of the upgrade.
             */
            created_at: string;
            /** @description If false, the mesh is deleted once no session holds it or has it among its last 16 results. */
            kept: boolean;
            weld: ("exact" | "none") | number;
            vertex_count: number;
            triangle_count: number;
            has_uv: boolean;
            bounds: components["schemas"]["Bounds"];
            area: number;
            topology: components["schemas"]["Topology"];
            parts: components["schemas"]["Part"][];
            marks?: components["schemas"]["Marks"];
            warnings: components["schemas"]["Warning"][];
        };
        MeshPage: {
            meshes: components["schemas"]["Mesh"][];
            /** @description Pass it as `after` for the next page; null on the last. */
            next: string | null;
        };
        /** @description The mesh in the file's own numbering. It can be uploaded again. */
        MeshExport: {
            vertices: components["schemas"]["Vector"][];
            triangles: number[][];
            /** @description A unit normal for each vertex, with `normals=true`. */
            normals?: components["schemas"]["Vector"][];
            /** @description A pair for each vertex, when no vertex has several. */
            uv?: number[][];
            /** @description A pair for each triangle corner, when some vertex has several. */
            corner_uv?: number[][];
            parts?: components["schemas"]["Part"][];
        };
        /** @description Where a ray meets a triangle, in world space. */
        Hit: {
            point: components["schemas"]["Vector"];
            distance: number;
            triangle: number;
            vertices: number[];
            /** @description The weights of `vertices`. */
            barycentric: number[];
            /** @description The unit face normal on the front side. */
            normal: components["schemas"]["Vector"];
            front_face: boolean;
            /** @description Null when the mesh has no UVs. */
            uv: number[] | null;
        };
        RaycastRequest: {
            ray: components["schemas"]["Ray"];
            transform?: components["schemas"]["TransformInput"];
            side?: components["schemas"]["Side"];
            /** @description The least distance of a hit, inclusive. Default: 0. */
            near?: number;
            /** @description The greatest distance of a hit, inclusive. Default: none. */
            far?: number;
            /** @description Also answer every crossing, in `hits`. */
            all?: boolean;
        } | {
            rays: components["schemas"]["Ray"][];
            transform?: components["schemas"]["TransformInput"];
            side?: components["schemas"]["Side"];
            /** @description The least distance of a hit, inclusive. Default: 0. */
            near?: number;
            /** @description The greatest distance of a hit, inclusive. Default: none. */
            far?: number;
            /** @description Also answer every crossing, in `hits`. */
            all?: boolean;
        };
        RayResult: {
            /** @description The nearest hit. */
            hit: components["schemas"]["Hit"] | null;
            /** @description With `all`: one for each crossing, nearest first. */
            hits?: components["schemas"]["Hit"][];
        };
        RayResults: {
            /** @description In the order of `rays`. */
            results: components["schemas"]["RayResult"][];
        };
        /** @description A boundary edge, and the one triangle that it belongs to. */
        Edge: {
            id: number;
            v1: number;
            v2: number;
            triangle: number;
        };
        Loop: {
            /** @description False where non-manifold edges leave dead ends. */
            closed: boolean;
            length: number;
            /** @description The vertices where it turns by more than `corner_angle`, measured over `corner_span`. */
            corners: number[];
            /** @description Each edge's `v2` is the next one's `v1`. */
            edges: components["schemas"]["Edge"][];
            /** @description One more than `edges`. */
            points: components["schemas"]["Vector"][];
        };
        /** @description In mesh space. */
        Boundary: {
            edge_count: number;
            length: number;
            /** @description Most edges first. */
            loops: components["schemas"]["Loop"][];
        };
        SnapRequest: {
            point: components["schemas"]["VectorInput"];
            transform?: components["schemas"]["TransformInput"];
            /** @description No snap lies farther than this, in world units. */
            max_distance?: number;
        } | {
            ray: components["schemas"]["Ray"];
            transform?: components["schemas"]["TransformInput"];
            /** @description No snap lies farther than this, in world units. */
            max_distance?: number;
            /** @description Snaps to the visible boundary point that is drawn nearest to the pointer, and no farther from it than this. Needs a camera ray with a `viewport`. */
            max_pixels?: number;
        };
        /** @description The nearest boundary point, in world space. */
        Snap: {
            point: components["schemas"]["Vector"];
            distance: number;
            loop: number;
            edge: components["schemas"]["Edge"];
            /** @description From the edge's `v1` to its `v2`. */
            t: number;
        };
        SnapResult: {
            hit: components["schemas"]["Hit"] | null;
            snap: components["schemas"]["Snap"] | null;
        };
        PanelInput: {
            mesh: components["schemas"]["MeshId"];
            transform?: components["schemas"]["TransformInput"];
            /** @description The panel's place on the table. `auto` finds a free one. Without this, the panel keeps the one that it has. */
            table?: components["schemas"]["TransformInput"] | "auto";
            /** @description Whether `transform` is a place of its own, such as one on the body. While it is not, a change of `table` alone moves both. */
            placed?: boolean;
            /** @description The name that a renamed panel had, by which an import with `replace` finds it. */
            imported_as?: components["schemas"]["Name"];
        };
        BodyInput: {
            mesh: components["schemas"]["MeshId"];
            transform?: components["schemas"]["TransformInput"];
        };
        BodyChange: {
            /** @description May be left out to move the body that the session has. */
            mesh?: components["schemas"]["MeshId"];
            transform?: components["schemas"]["TransformInput"];
        };
        /** @description In place of `transform`, sets the panel flat before a spot of the session's body, with its front outward and its grain pointing up the limb or trunk. It keeps its scale and mirroring. Give either `ray` or `point`. */
        OnBody: {
            ray?: components["schemas"]["Ray"];
            point?: components["schemas"]["VectorInput"];
            /** @description How far the whole panel stays from the body. Default: a hundredth of the body's diagonal. */
            gap?: number;
            /**
             * @description Degrees anticlockwise, as seen from outside the body.
             * @default 0
             */
            turn?: number;
            /**
             * @description Sets a panel that is sewn into a tube, such as a one-piece sleeve, on the limb's outer side, wherever round the limb the spot is.
             * @default false
             */
            follow_seams?: boolean;
            up?: components["schemas"]["VectorInput"];
        };
        /** @description A new panel needs `mesh`. With `table` or `placed`, a `transform` that is left out is kept. */
        PanelChange: {
            on_body?: components["schemas"]["OnBody"];
            /**
             * @description Keeps the panel's lists and seams when it takes another mesh. If the outlines do not correspond, the 422 names the list, and nothing changes.
             * @enum {string}
             */
            lists?: "carry";
            mesh?: components["schemas"]["MeshId"];
            transform?: components["schemas"]["TransformInput"];
            /** @description The panel's place on the table. `auto` finds a free one. Without this, the panel keeps the one that it has. */
            table?: components["schemas"]["TransformInput"] | "auto";
            /** @description Whether `transform` is a place of its own, such as one on the body. While it is not, a change of `table` alone moves both. */
            placed?: boolean;
            /** @description The name that a renamed panel had, by which an import with `replace` finds it. */
            imported_as?: components["schemas"]["Name"];
        };
        /** @description A mesh, placed in the world. */
        Panel: {
            mesh: components["schemas"]["MeshId"];
            transform: components["schemas"]["Matrix"];
            /** @description Its place on the table. A panel without one lies there at its `transform`. */
            table?: components["schemas"]["Matrix"];
            /** @description With `table`. Whether `transform` is a place of its own, such as one on the body. While it is not, a change of `table` alone moves both. */
            placed?: boolean;
            /** @description The name that a renamed panel had, by which an import with `replace` finds it. */
            imported_as?: components["schemas"]["Name"];
        };
        /** @description An unbroken, directed run of one boundary loop. */
        EdgeList: {
            panel: components["schemas"]["Name"];
            loop: number;
            /** @description The id of the first edge as listed. */
            first_edge: number;
            /** @description The number of edges. */
            count: number;
            /** @description Whether it runs against its loop. */
            reversed: boolean;
            /** @description Where it starts on its first edge, from `v1` as listed. */
            start_t: number;
            /** @description Where it ends on its last edge, from `v1` as listed. */
            end_t: number;
            /** @description Whether it goes right round its loop. */
            closed: boolean;
            /** @description In world space, between the trimmed ends. */
            length: number;
            edges: components["schemas"]["Edge"][];
            /** @description In world space; one more than `edges`. */
            points: components["schemas"]["Vector"][];
            /** @description With `expand=all`: its start, the point a third along it, and its end, in mesh space. */
            through?: components["schemas"]["Vector"][];
        };
        /** @description A list that may lack `edges` and `points`, as the request's `expand` decides. */
        SessionList: {
            panel: components["schemas"]["Name"];
            loop: number;
            /** @description The id of the first edge as listed. */
            first_edge: number;
            /** @description The number of edges. */
            count: number;
            /** @description Whether it runs against its loop. */
            reversed: boolean;
            /** @description Where it starts on its first edge, from `v1` as listed. */
            start_t: number;
            /** @description Where it ends on its last edge, from `v1` as listed. */
            end_t: number;
            /** @description Whether it goes right round its loop. */
            closed: boolean;
            /** @description In world space, between the trimmed ends. */
            length: number;
            edges?: components["schemas"]["Edge"][];
            /** @description In world space; one more than `edges`. */
            points?: components["schemas"]["Vector"][];
            /** @description With `expand=all`: its start, the point a third along it, and its end, in mesh space. */
            through?: components["schemas"]["Vector"][];
        };
        Place: {
            vertex: number;
        } | {
            edge: number;
            t: number;
        } | {
            point: components["schemas"]["VectorInput"];
            /** @description No snap lies farther than this, in world units. */
            max_distance?: number;
        } | {
            ray: components["schemas"]["Ray"];
            /** @description No snap lies farther than this, in world units. */
            max_distance?: number;
            /** @description Snaps to the visible boundary point that is drawn nearest to the pointer, and no farther from it than this. Needs a camera ray with a `viewport`. */
            max_pixels?: number;
            /** @description Moves the snap onto the nearest list end, notch or corner of its loop that is drawn within this many pixels of it. Needs `max_pixels`. */
            pull_pixels?: number;
        };
        /** @description A list as it was read. `first_edge`, `count`, `reversed` and the trims decide it. */
        SavedList: {
            panel?: components["schemas"]["Name"];
            loop?: number;
            /** @description The id of the first edge as listed. */
            first_edge: number;
            /** @description The number of edges. */
            count: number;
            /** @description Whether it runs against its loop. */
            reversed?: boolean;
            /** @description Where it starts on its first edge, from `v1` as listed. */
            start_t?: number;
            /** @description Where it ends on its last edge, from `v1` as listed. */
            end_t?: number;
            /** @description Whether it goes right round its loop. */
            closed?: boolean;
            /** @description In world space, between the trimmed ends. */
            length?: number;
            edges?: components["schemas"]["Edge"][];
            /** @description In world space; one more than `edges`. */
            points?: components["schemas"]["Vector"][];
            /** @description If the edges do not pass through these points of mesh space, the list is found again from them. */
            through?: components["schemas"]["Vector"][];
        };
        /** @description Edges in any order, sorted into a run. */
        ListOfEdges: {
            /** @description May be left out when the session has one panel. */
            panel?: components["schemas"]["Name"];
            edges: number[];
            /** @description Run against the loop. */
            reverse?: boolean;
        };
        /** @description From place to place, through `via` or else the shorter way. */
        ListBetween: {
            /** @description May be left out when the session has one panel. */
            panel?: components["schemas"]["Name"];
            from: components["schemas"]["Place"];
            to: components["schemas"]["Place"];
            via?: components["schemas"]["Place"];
            /** @description Keeps off other lists: goes the longer way if only that is free, and else stops at the first. */
            free?: boolean;
        };
        /** @description Corner to corner around a place; on a corner, the side that starts there. */
        ListOfSide: {
            /** @description May be left out when the session has one panel. */
            panel?: components["schemas"]["Name"];
            side_at: components["schemas"]["Place"];
            /** @description In degrees, in world space. Default: 30. Without this and `corner_span`, a mesh with `marks` has its marked corners. */
            corner_angle?: number;
            /** @description As for a mesh's boundary, in world units. Default: 0. */
            corner_span?: number;
            /** @description Run against the loop. */
            reverse?: boolean;
            /** @description Takes only the part round the place that no other list covers. */
            free?: boolean;
        };
        /** @description The whole loop, from a place. */
        ListOfLoop: {
            /** @description May be left out when the session has one panel. */
            panel?: components["schemas"]["Name"];
            loop_from: components["schemas"]["Place"];
            /** @description Run against the loop. */
            reverse?: boolean;
        };
        ListInput: components["schemas"]["SavedList"] | components["schemas"]["ListOfEdges"] | components["schemas"]["ListBetween"] | components["schemas"]["ListOfSide"] | components["schemas"]["ListOfLoop"];
        /** @description New panels, or a session as it was read, which is restored under a new id. */
        SessionInput: {
            /** @description Short for one panel named `main`. */
            mesh?: components["schemas"]["MeshId"];
            /** @description Of that one panel. */
            transform?: components["schemas"]["TransformInput"];
            /** @description The figure to dress. */
            body?: components["schemas"]["BodyInput"];
            panels?: {
                [key: string]: components["schemas"]["PanelInput"];
            };
            lists?: {
                [key: string]: components["schemas"]["ListInput"];
            };
            seams?: {
                [key: string]: components["schemas"]["SeamInput"];
            };
            /** @description The unit of all lengths in the session. Without one, the first pattern that is imported sets `cm`. */
            unit?: components["schemas"]["Unit"] | null;
            /** @description Whether the session's token may upload meshes, and import files into this session. */
            can_upload?: boolean;
            /** @description Ignored. */
            id?: string;
            /** @description Ignored. */
            revision?: number;
            /** @description Ignored. */
            expires_at?: string;
            /** @description Ignored. */
            token?: string;
            /** @description Ignored. */
            can_undo?: boolean;
            /** @description Ignored. */
            can_redo?: boolean;
        };
        /** @description One client's workbench. */
        Session: {
            id: components["schemas"]["SessionId"];
            revision: components["schemas"]["Revision"];
            /**
             * Format: date-time
             * @description When the session is deleted, unless it changes before.
             */
            expires_at: string;
            /** @description The unit of all lengths in the session, or null if it has none yet. */
            unit: components["schemas"]["Unit"] | null;
            /** @description The figure to dress. It is absent if the session has none. */
            body?: components["schemas"]["Panel"];
            panels: {
                [key: string]: components["schemas"]["Panel"];
            };
            lists: {
                [key: string]: components["schemas"]["SessionList"];
            };
            seams: {
                [key: string]: components["schemas"]["SessionSeam"];
            };
        };
        /** @description A session, with the token that is given only once. */
        NewSession: {
            id: components["schemas"]["SessionId"];
            revision: components["schemas"]["Revision"];
            /**
             * Format: date-time
             * @description When the session is deleted, unless it changes before.
             */
            expires_at: string;
            /** @description The unit of all lengths in the session, or null if it has none yet. */
            unit: components["schemas"]["Unit"] | null;
            /** @description The figure to dress. It is absent if the session has none. */
            body?: components["schemas"]["Panel"];
            panels: {
                [key: string]: components["schemas"]["Panel"];
            };
            lists: {
                [key: string]: components["schemas"]["SessionList"];
            };
            seams: {
                [key: string]: components["schemas"]["SessionSeam"];
            };
            /** @description The session's own credential. */
            token: string;
        };
        /** @description A session as `expand=all` gives it. */
        FullSession: {
            id: components["schemas"]["SessionId"];
            revision: components["schemas"]["Revision"];
            /**
             * Format: date-time
             * @description When the session is deleted, unless it changes before.
             */
            expires_at: string;
            /** @description The unit of all lengths in the session, or null if it has none yet. */
            unit: components["schemas"]["Unit"] | null;
            /** @description The figure to dress. It is absent if the session has none. */
            body?: components["schemas"]["Panel"];
            panels: {
                [key: string]: components["schemas"]["Panel"];
            };
            lists: {
                [key: string]: components["schemas"]["EdgeList"];
            };
            seams: {
                [key: string]: components["schemas"]["Seam"];
            };
            can_undo: boolean;
            can_redo: boolean;
        };
        Change: {
            /** @enum {string} */
            op: "put";
            /** @enum {string} */
            kind: "panel";
            name: components["schemas"]["Name"];
            value: components["schemas"]["PanelChange"];
        } | {
            /** @enum {string} */
            op: "put";
            /** @enum {string} */
            kind: "list";
            name: components["schemas"]["Name"];
            value: components["schemas"]["ListInput"];
        } | {
            /** @enum {string} */
            op: "put";
            /** @enum {string} */
            kind: "seam";
            name: components["schemas"]["Name"];
            value: components["schemas"]["SeamInput"];
        } | {
            /** @enum {string} */
            op: "put";
            /** @enum {string} */
            kind: "body";
            value: components["schemas"]["BodyChange"];
        } | {
            /** @enum {string} */
            op: "delete";
            /** @enum {string} */
            kind: "panel" | "list" | "seam";
            name: components["schemas"]["Name"];
            /** @description A panel takes its lists with it, and a list leaves its seams. A seam that loses a whole side is deleted. */
            cascade?: boolean;
        } | {
            /** @enum {string} */
            op: "delete";
            /** @enum {string} */
            kind: "body";
        } | {
            /** @enum {string} */
            op: "rename";
            /** @enum {string} */
            kind: "panel" | "list" | "seam";
            name: components["schemas"]["Name"];
            to: components["schemas"]["Name"];
        } | {
            /** @enum {string} */
            op: "reverse";
            /** @enum {string} */
            kind: "list";
            name: components["schemas"]["Name"];
        };
        /** @description Changes to make in order. */
        EditRequest: {
            changes: components["schemas"]["Change"][];
        };
        ImportedPiece: {
            name: components["schemas"]["Name"];
            mesh: components["schemas"]["MeshId"];
            /** @description One for each time that the piece is cut. There may be none. */
            panels: components["schemas"]["Name"][];
        };
        ImportResult: {
            /** @enum {string} */
            format: "dxf" | "svg" | "garmentcode" | "obj" | "json" | "stl" | "ply" | "off" | "gltf" | "glb";
            /** @description All sizes that the file names. */
            sizes: string[];
            /** @description The size that was read, or null if the file names none. */
            size: string | null;
            warnings: {
                code: string;
                detail: string;
            }[];
            pieces: components["schemas"]["ImportedPiece"][];
            session: components["schemas"]["Session"] | components["schemas"]["FullSession"];
        };
        SessionSummary: {
            id: components["schemas"]["SessionId"];
            revision: components["schemas"]["Revision"];
            /**
             * Format: date-time
             * @description When the session is deleted, unless it changes before.
             */
            expires_at: string;
        };
        SessionPage: {
            sessions: components["schemas"]["SessionSummary"][];
            /** @description Pass it as `after` for the next page; null on the last. */
            next: string | null;
        };
        PickRequest: {
            ray: components["schemas"]["Ray"];
            /** @description Look at this panel alone. Default: all. */
            panel?: components["schemas"]["Name"];
            /** @description No snap lies farther than this, in world units. */
            max_distance?: number;
            /** @description Snaps to the visible boundary point that is drawn nearest to the pointer, and no farther from it than this. Needs a camera ray with a `viewport`. */
            max_pixels?: number;
            /** @description Moves the snap onto the nearest list end, notch or corner of its loop that is drawn within this many pixels of it. Needs `max_pixels`. */
            pull_pixels?: number;
        } | {
            point: components["schemas"]["VectorInput"];
            /** @description Look at this panel alone. Default: all. */
            panel?: components["schemas"]["Name"];
            /** @description No snap lies farther than this, in world units. */
            max_distance?: number;
        };
        Cursor: {
            /** @description The panel of `snap` and `hit`. With `max_pixels`, it is the one with the nearest visible border, else the one that the ray hits first. Without, it is the one that the ray hits first, else the one with the nearest boundary. */
            panel: components["schemas"]["Name"] | null;
            hit: components["schemas"]["Hit"] | null;
            snap: components["schemas"]["Snap"] | null;
            /** @description Where to draw the cursor: the snap, else the hit. Hide it when null. */
            point: components["schemas"]["Vector"] | null;
            /** @description Whether there is a snap. */
            on_boundary: boolean;
            /**
             * @description What `pull_pixels` moved the snap onto, if anything.
             * @enum {string}
             */
            landmark?: "list_end" | "notch" | "corner";
        };
        GatherPick: {
            ray: components["schemas"]["Ray"];
            /** @description Look at this panel alone. Default: all. */
            panel?: components["schemas"]["Name"];
            /** @description No snap lies farther than this, in world units. */
            max_distance?: number;
            /** @description Snaps to the visible boundary point that is drawn nearest to the pointer, and no farther from it than this. Needs a camera ray with a `viewport`. */
            max_pixels?: number;
            /** @description Moves the snap onto the nearest list end, notch or corner of its loop that is drawn within this many pixels of it. Needs `max_pixels`. */
            pull_pixels?: number;
            /** @description A new list runs against its loop. */
            reverse?: boolean;
            /** @description Reach an edge of the same loop from the list's nearer end, adding the edges between. */
            fill?: boolean;
            /**
             * @description Moves that end of the list exactly to the pick, which may shorten it.
             * @enum {string}
             */
            move?: "start" | "end";
            /** @description With `move`: stops at other lists. */
            free?: boolean;
        } | {
            point: components["schemas"]["VectorInput"];
            /** @description Look at this panel alone. Default: all. */
            panel?: components["schemas"]["Name"];
            /** @description No snap lies farther than this, in world units. */
            max_distance?: number;
            /** @description A new list runs against its loop. */
            reverse?: boolean;
            /** @description Reach an edge of the same loop from the list's nearer end, adding the edges between. */
            fill?: boolean;
            /**
             * @description Moves that end of the list exactly to the pick, which may shorten it.
             * @enum {string}
             */
            move?: "start" | "end";
            /** @description With `move`: stops at other lists. */
            free?: boolean;
        } | {
            edge: number;
            /** @description With `move`: the place along the edge. Default: 0.5. */
            t?: number;
            /** @description May be left out when the session has one panel. */
            panel?: components["schemas"]["Name"];
            /** @description A new list runs against its loop. */
            reverse?: boolean;
            /** @description Reach an edge of the same loop from the list's nearer end, adding the edges between. */
            fill?: boolean;
            /**
             * @description Moves that end of the list exactly to the pick, which may shorten it.
             * @enum {string}
             */
            move?: "start" | "end";
            /** @description With `move`: stops at other lists. */
            free?: boolean;
        };
        /** @description Several picks, applied in order as one change. The other members are defaults for each pick. */
        GatherPicks: {
            picks: components["schemas"]["GatherPick"][];
            /** @description Look at this panel alone. Default: all. */
            panel?: components["schemas"]["Name"];
            /** @description No snap lies farther than this, in world units. */
            max_distance?: number;
            /** @description Snaps to the visible boundary point that is drawn nearest to the pointer, and no farther from it than this. Needs a camera ray with a `viewport`. */
            max_pixels?: number;
            /** @description Moves the snap onto the nearest list end, notch or corner of its loop that is drawn within this many pixels of it. Needs `max_pixels`. */
            pull_pixels?: number;
            /** @description A new list runs against its loop. */
            reverse?: boolean;
            /** @description Reach an edge of the same loop from the list's nearer end, adding the edges between. */
            fill?: boolean;
            /**
             * @description Moves that end of the list exactly to the pick, which may shorten it.
             * @enum {string}
             */
            move?: "start" | "end";
            /** @description With `move`: stops at other lists. */
            free?: boolean;
        };
        GatherRequest: components["schemas"]["GatherPick"] | components["schemas"]["GatherPicks"];
        /** @enum {string} */
        GatherOutcome: "started" | "prepended" | "appended" | "already_gathered" | "not_adjacent" | "no_boundary" | "moved";
        /** @description With `picks`, `outcome` and `cursor` are the last pick's. */
        GatherResult: {
            /** @description Whether the list changed. */
            added: boolean;
            outcome: components["schemas"]["GatherOutcome"];
            /** @description With `picks`: one for each. */
            outcomes?: components["schemas"]["GatherOutcome"][];
            /** @description Null for a pick by edge id. */
            cursor: components["schemas"]["Cursor"] | null;
            /** @description Null while the list does not exist. */
            list: components["schemas"]["EdgeList"] | null;
            revision: components["schemas"]["Revision"];
        };
        /** @description A gather's answer with `expand=none`. */
        CompactGatherResult: {
            /** @description Whether the list changed. */
            added: boolean;
            outcome: components["schemas"]["GatherOutcome"];
            /** @description With `picks`: one for each. */
            outcomes?: components["schemas"]["GatherOutcome"][];
            /** @description Null for a pick by edge id. */
            cursor: components["schemas"]["Cursor"] | null;
            /** @description Null while the list does not exist. */
            list: components["schemas"]["SessionList"] | null;
            revision: components["schemas"]["Revision"];
        };
        Health: {
            /** @enum {string} */
            status: "ok";
        };
        /** @description One list, or several laid end to end. */
        SeamSideInput: components["schemas"]["Name"] | components["schemas"]["Name"][];
        /** @description A share of side `a`, and the share of side `b` that meets it. Both are measured from the seam's start. */
        Notch: number[];
        /** @description Places that meet, rising on both sides. The sides are eased evenly between them. `marks` pairs the sides' marked notches in order, as the panels are at the time. `auto` does so while they can be paired, and otherwise eases evenly without a warning. An answer leaves this out for a seam without notches. */
        SeamNotches: components["schemas"]["Notch"][] | ("marks" | "auto");
        /** @description Two sides, or a seam as it was read. */
        SeamInput: {
            a: components["schemas"]["SeamSideInput"];
            b: components["schemas"]["SeamSideInput"];
            /**
             * @description Whether the start of `a` meets the end of `b`, instead of its start. `auto` takes the direction that is not twisted, and stores it as a boolean.
             * @default false
             */
            flip?: boolean | "auto";
            notches?: components["schemas"]["SeamNotches"];
            /** @description Ignored. */
            matched_notches?: unknown[];
            /**
             * @description The share of the shorter side by which the longer may exceed it without a warning.
             * @default 0.05
             */
            length_tolerance?: number;
            /** @description Ignored. */
            length_a?: number;
            /** @description Ignored. */
            length_b?: number;
            /** @description Ignored. */
            stitches?: unknown[];
            /** @description Ignored. */
            pairs?: unknown[];
            /** @description Ignored. */
            warnings?: unknown[];
            /**
             * @description Orders and directs each side's lists by how they connect, reverses lists as needed, and chooses `flip`.
             * @enum {string}
             */
            order?: "auto";
        };
        /** @description A seam within a session. */
        SessionSeam: {
            /** @description Lists, laid end to end. */
            a: components["schemas"]["Name"][];
            /** @description Lists, laid end to end. */
            b: components["schemas"]["Name"][];
            /** @description Whether the start of `a` meets the end of `b`, instead of its start. */
            flip: boolean;
            /** @description The share of the shorter side by which the longer may exceed it without a warning. */
            length_tolerance: number;
            notches?: components["schemas"]["SeamNotches"];
        };
        /** @description One end of a stitch. On a vertex, `v1` equals `v2` and `t` is 0. */
        Anchor: {
            panel: components["schemas"]["Name"];
            /** @description Where the edge starts, as its loop runs. */
            v1: number;
            v2: number;
            /** @description From `v1` to `v2`. */
            t: number;
            /** @description Along its side, from the seam's start. */
            s: number;
            point: components["schemas"]["Vector"];
        };
        Stitch: {
            a: components["schemas"]["Anchor"];
            b: components["schemas"]["Anchor"];
        };
        Particle: {
            panel: components["schemas"]["Name"];
            vertex: number;
        };
        ParticlePair: {
            a: components["schemas"]["Particle"];
            b: components["schemas"]["Particle"];
        };
        SeamWarning: {
            /** @enum {string} */
            code: "length_mismatch" | "twisted" | "overlap" | "notch_mismatch" | "out_of_order";
            detail: string;
            /**
             * @description What ends the warning: the other `flip`, or `"order":"auto"`.
             * @enum {string}
             */
            remedy?: "flip" | "order";
        };
        /** @description A seam, stitched as its lists and panels are now. */
        Seam: {
            /** @description Lists, laid end to end. */
            a: components["schemas"]["Name"][];
            /** @description Lists, laid end to end. */
            b: components["schemas"]["Name"][];
            /** @description Whether the start of `a` meets the end of `b`, instead of its start. */
            flip: boolean;
            /** @description The share of the shorter side by which the longer may exceed it without a warning. */
            length_tolerance: number;
            notches?: components["schemas"]["SeamNotches"];
            /** @description Only when `notches` is `marks` or `auto`: the shares at which the marks now meet. Empty if they cannot be paired. */
            matched_notches?: components["schemas"]["Notch"][];
            length_a: number;
            length_b: number;
            /** @description In order along the seam. Every vertex and list end of both sides is in one. */
            stitches: components["schemas"]["Stitch"][];
            /** @description Each vertex of either side with the other side's nearest in `s`. */
            pairs: components["schemas"]["ParticlePair"][];
            warnings: components["schemas"]["SeamWarning"][];
        };
        FoldRequest: {
            /**
             * @description Moves the session's panels, as one change.
             * @default false
             */
            apply?: boolean;
        };
        Folding: {
            /** @description False, with the panels as they are, unless there are several in one plane. */
            folded: boolean;
            panels: {
                [key: string]: components["schemas"]["Panel"];
            };
        };
        PlacingCheck: {
            warnings: components["schemas"]["PlacingWarning"][];
        };
        PlacingWarning: {
            /**
             * @description Most of the seam's stitches run from the body's left to its right, have one end much higher than the other, or cross each other.
             * @enum {string}
             */
            code: "crosses_body" | "far_apart" | "turned_round";
            detail: string;
            seam: string;
        };
        FindSeamsRequest: {
            /** @description How far apart two borders may be, in the world. Default: a quarter of the longer boundary edge at each place. */
            max_gap?: number;
            /**
             * @description Adds the seams and their lists to the session, as one change.
             * @default false
             */
            apply?: boolean;
        };
        /** @description With `apply`, `name` is the new seam's, and its lists have that name followed by a space and `a` or `b`. */
        FoundSeam: {
            name?: components["schemas"]["Name"];
            a: components["schemas"]["SessionList"][];
            b: components["schemas"]["SessionList"][];
            flip: boolean;
        };
        FoundSeams: {
            seams: components["schemas"]["FoundSeam"][];
        };
        SewRequest: {
            /**
             * @description `weld` merges each stitch's ends; `bridge` adds a strip of triangles.
             * @default weld
             * @enum {string}
             */
            method?: "weld" | "bridge";
            /** @description Default: all. An empty array sews none, and only joins the panels in one mesh. */
            seams?: components["schemas"]["Name"][];
            /** @default false */
            maps?: boolean;
            /**
             * @description If false, the mesh is deleted once no session holds it or has it among its last 16 results. A mesh that is already kept stays kept.
             * @default true
             */
            keep?: boolean;
        };
        SewMaps: {
            /** @description For each panel, the new index of each of its vertices. */
            vertices: {
                [key: string]: number[];
            };
            /** @description For each new triangle, its panel's triangle; null in a bridge. */
            source_triangles: (number | null)[];
            /** @description For each new triangle, the lengths of edges 01, 12 and 20 before merging. */
            rest_lengths: number[][];
        };
        SewWarning: {
            /** @enum {string} */
            code: "length_mismatch" | "twisted" | "flat_triangles" | "notch_mismatch";
            detail: string;
            /** @description Null for `flat_triangles` in a panel, which `detail` names. */
            seam: components["schemas"]["Name"] | null;
        };
        SewResult: {
            /** @description Those of the seams that were sewn, and then `flat_triangles` for each part that has triangles of no area. */
            warnings: components["schemas"]["SewWarning"][];
            mesh: components["schemas"]["Mesh"];
            /** @description Null unless asked for. */
            maps: components["schemas"]["SewMaps"] | null;
        };
        /** @description A property that is left out is cotton's or, in `fabrics`, that of `fabric`. */
        FabricProperties: {
            /** @description In grams a square metre. */
            weight?: number;
            /** @description In percent, under a load of 100 N a metre of width. */
            stretch?: number;
            /** @description In centimetres, by the cantilever test. */
            bending_length?: number;
            /** @description The coefficient against the body. */
            friction?: number;
        };
        Fabric: ("cotton" | "jersey" | "silk" | "wool" | "denim") | components["schemas"]["FabricProperties"];
        Pin: {
            list: components["schemas"]["Name"];
            /**
             * @description Whether the list's vertices stay where, or only as high as, they are placed. Default: `place`.
             * @enum {string}
             */
            hold?: "place" | "height";
        };
        DrapeRequest: {
            /** @description Default: all. An empty array sews none, and only joins the panels in one mesh. */
            seams?: components["schemas"]["Name"][];
            /** @default false */
            maps?: boolean;
            /**
             * @description If false, the mesh is deleted once no session holds it or has it among its last 16 results. A mesh that is already kept stays kept.
             * @default false
             */
            keep?: boolean;
            /** @description Default: `cotton`. */
            fabric?: components["schemas"]["Fabric"];
            /** @description By panel, in place of `fabric`. */
            fabrics?: {
                [key: string]: components["schemas"]["Fabric"];
            };
            pins?: components["schemas"]["Pin"][];
            /** @description Against gravity. Default: `[0, 1, 0]`. */
            up?: components["schemas"]["VectorInput"];
            /** @description Needed if the session has no unit. It may not differ from the session's. */
            unit?: components["schemas"]["Unit"];
            /**
             * @description Whether lines of progress have `vertices`.
             * @default false
             */
            preview?: boolean;
        };
        DrapeMaps: {
            /** @description For each panel, the new index of each of its vertices. */
            vertices: {
                [key: string]: number[];
            };
            /** @description For each new triangle, its panel's triangle; null in a bridge. */
            source_triangles: (number | null)[];
            /** @description For each new triangle, the lengths of edges 01, 12 and 20 before merging. */
            rest_lengths: number[][];
            /** @description For each triangle, the largest strain of its edges. */
            strain: number[];
            /** @description For each vertex, its distance from the body, which is negative inside. Null without a body. */
            clearance: number[] | null;
        };
        /** @description Measured on the mesh that is returned. */
        DrapeReport: {
            /** @description Whether the cloth came to rest. */
            settled: boolean;
            /** @description |length ÷ rest length − 1|, over each triangle's edges. */
            strain: {
                median: number;
                p95: number;
                max: number;
            };
            /** @description The vertices inside the body. */
            inside_body: number;
            /** @description The times that an edge passes through a triangle. */
            self_crossings: number;
        };
        DrapeWarning: {
            /** @enum {string} */
            code: "length_mismatch" | "twisted" | "notch_mismatch" | "too_tight" | "fell_off" | "tangled" | "not_settled" | "body_size";
            detail: string;
            /** @description Null unless it is a seam's own warning. */
            seam: components["schemas"]["Name"] | null;
            /** @description The panels that it is about, which may be none. Absent from a seam's own warning. */
            panels?: components["schemas"]["Name"][];
        };
        DrapeResult: {
            mesh: components["schemas"]["Mesh"];
            /** @description Null unless asked for. */
            maps: components["schemas"]["DrapeMaps"] | null;
            report: components["schemas"]["DrapeReport"];
            /** @description Those of the seams, and then the drape's own. */
            warnings: components["schemas"]["DrapeWarning"][];
        };
        DrapeProgress: {
            /** @description An estimate of the share that is done. It rises from line to line. */
            progress: number;
            /** @enum {string} */
            phase: "closing" | "settling" | "measuring";
            /** @description With `preview`, where the weld's vertices are now, to about 0.01 mm. */
            vertices?: components["schemas"]["Vector"][];
        };
        /** @description One line of a streamed drape. */
        DrapeLine: components["schemas"]["DrapeProgress"] | components["schemas"]["DrapeResult"] | components["schemas"]["Problem"];
        /**
         * @description `rate_limited`, `bad_gateway` and `gateway_timeout` come only from the project's nginx configuration.
         * @enum {string}
         */
        ProblemCode: "malformed_json" | "malformed_request" | "unauthorized" | "forbidden" | "not_found" | "method_not_allowed" | "in_use" | "overlapping_seams" | "nothing_to_undo" | "nothing_to_redo" | "revision_mismatch" | "too_large" | "unknown_format" | "invalid_field" | "invalid_mesh" | "invalid_pattern" | "not_contiguous" | "cannot_sew" | "drape_timeout" | "internal_error" | "store_damaged" | "busy" | "store_unavailable" | "store_newer" | "store_full" | "rate_limited" | "bad_gateway" | "gateway_timeout";
        /** @description An error, after RFC 9457. A refused request changes nothing. */
        Problem: {
            /** @description `urn:selvage:problem:` and the code. */
            type: string;
            title: string;
            status: number;
            code: components["schemas"]["ProblemCode"];
            /** @description The cause, and how to fix it. */
            detail: string;
            /**
             * Format: json-pointer
             * @description The member of the request at fault.
             */
            pointer?: string;
            /** @description The line of the uploaded file at fault. */
            line?: number;
            /** @description The byte of the uploaded file at fault. */
            offset?: number;
        };
    };
    responses: {
        /** @description The client's copy is current. */
        NotModified: {
            headers: {
                [name: string]: unknown;
            };
            content?: never;
        };
        /** @description The request cannot be parsed. */
        BadRequest: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "urn:selvage:problem:malformed_json",
                 *       "title": "Malformed JSON",
                 *       "status": 400,
                 *       "code": "malformed_json",
                 *       "detail": "The body ends inside an object."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The request's Origin or Host is not allowed, or it needs a key and has a token. */
        Forbidden: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "urn:selvage:problem:forbidden",
                 *       "title": "Forbidden",
                 *       "status": 403,
                 *       "code": "forbidden",
                 *       "detail": "This origin is not allowed; name it with --cors-origin."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The path names something that does not exist. */
        NotFound: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "urn:selvage:problem:not_found",
                 *       "title": "Not found",
                 *       "status": 404,
                 *       "code": "not_found",
                 *       "detail": "There is no session with this id; it may have expired."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The present state does not allow it. */
        Conflict: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "urn:selvage:problem:in_use",
                 *       "title": "In use",
                 *       "status": 409,
                 *       "code": "in_use",
                 *       "detail": "A session holds this mesh; delete the session first."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The condition in `If-Match` or `If-None-Match` does not hold. */
        RevisionMismatch: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "urn:selvage:problem:revision_mismatch",
                 *       "title": "Revision mismatch",
                 *       "status": 412,
                 *       "code": "revision_mismatch",
                 *       "detail": "The session is at revision 3; read it again."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The request exceeds a limit. */
        TooLarge: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "urn:selvage:problem:too_large",
                 *       "title": "Too large",
                 *       "status": 413,
                 *       "code": "too_large",
                 *       "detail": "A JSON request may have 16 MiB at most."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The file is in no format that the daemon reads. */
        UnknownFormat: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "urn:selvage:problem:unknown_format",
                 *       "title": "Unknown format",
                 *       "status": 415,
                 *       "code": "unknown_format",
                 *       "detail": "The file is neither OBJ nor JSON."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description A member, name, query value or uploaded file is invalid. */
        Unprocessable: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "urn:selvage:problem:invalid_field",
                 *       "title": "Invalid field",
                 *       "status": 422,
                 *       "code": "invalid_field",
                 *       "detail": "A ray's direction must not be zero.",
                 *       "pointer": "/ray/direction"
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The daemon or its store failed. */
        ServerError: {
            headers: {
                "X-Request-Id": components["headers"]["RequestId"];
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "urn:selvage:problem:internal_error",
                 *       "title": "Internal error",
                 *       "status": 500,
                 *       "code": "internal_error",
                 *       "detail": "The request failed; see the daemon's log."
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
        /** @description The daemon has keys, and the request has no valid key or token. */
        Unauthorized: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                /**
                 * @example {
                 *       "type": "urn:selvage:problem:unauthorized",
                 *       "title": "A key or token is needed",
                 *       "status": 401,
                 *       "code": "unauthorized",
                 *       "detail": "that is neither a key nor the token of a session that still exists"
                 *     }
                 */
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
    };
    parameters: {
        /** @description The id to log and to answer with, on any route. One that is not 1 to 64 letters, digits and `-_.:` is replaced. */
        RequestId: string;
        /** @description The mesh. */
        MeshId: components["schemas"]["MeshId"];
        /** @description The session. */
        SessionId: components["schemas"]["SessionId"];
        /**
         * @description The panel, percent-encoded.
         * @example front
         */
        PanelName: components["schemas"]["Name"];
        /**
         * @description The list, percent-encoded.
         * @example hem
         */
        ListName: components["schemas"]["Name"];
        /**
         * @description The seam, percent-encoded.
         * @example side
         */
        SeamName: components["schemas"]["Name"];
        /** @description The most entries on a page. */
        Limit: number;
        /** @description The `next` of the page before. */
        After: string;
        /** @description `lists` gives each list its `edges` and `points`. `all` makes the answer a `FullSession`. */
        Expand: "lists" | "all";
        /** @description `none` leaves the list's `edges` and `points` out of the answer. Default: `lists`. */
        ExpandList: "lists" | "none";
        /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
        View: "world" | "table";
        /** @description `true` answers with the list, and leaves the session as it is. */
        DryRun: boolean;
        /**
         * @description Consecutive changes with the same string are one undo step.
         * @example drag-17
         */
        Gesture: string;
        /**
         * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
         * @example "2"
         */
        IfMatch: string;
        /** @description Act only if the mesh's record has this `ETag`. */
        MeshIfMatch: string;
        /** @description With `*`, act only if the item does not exist yet. */
        CreateOnly: string;
        /** @description The `ETag` of a copy that the client holds. */
        IfNoneMatch: string;
    };
    requestBodies: never;
    headers: {
        /** @description Finds the request in the daemon's log. Every answer has it. */
        RequestId: string;
        /** @description The session's revision, in quotes. */
        ETag: string;
        /** @description The path of what was created. */
        Location: string;
        /** @description Send it as `If-None-Match` to get 304 instead of the same answer. */
        ContentETag: string;
    };
    pathItems: never;
}
export type Vector = components['schemas']['Vector'];
export type Matrix = components['schemas']['Matrix'];
export type Name = components['schemas']['Name'];
export type MeshId = components['schemas']['MeshId'];
export type SessionId = components['schemas']['SessionId'];
export type Revision = components['schemas']['Revision'];
export type Side = components['schemas']['Side'];
export type VectorInput = components['schemas']['VectorInput'];
export type PairInput = components['schemas']['PairInput'];
export type QuaternionInput = components['schemas']['QuaternionInput'];
export type MatrixInput = components['schemas']['MatrixInput'];
export type TransformParts = components['schemas']['TransformParts'];
export type TransformInput = components['schemas']['TransformInput'];
export type DirectedRay = components['schemas']['DirectedRay'];
export type TwoPointRay = components['schemas']['TwoPointRay'];
export type Camera = components['schemas']['Camera'];
export type CameraRay = components['schemas']['CameraRay'];
export type Ray = components['schemas']['Ray'];
export type Plane = components['schemas']['Plane'];
export type PlaneRaycastRequest = components['schemas']['PlaneRaycastRequest'];
export type PlaneCrossing = components['schemas']['PlaneCrossing'];
export type PlaneMiss = components['schemas']['PlaneMiss'];
export type PlaneRaycast = components['schemas']['PlaneRaycast'];
export type SegmentProjectionRequest = components['schemas']['SegmentProjectionRequest'];
export type SegmentProjection = components['schemas']['SegmentProjection'];
export type MeshFile = components['schemas']['MeshFile'];
export type Bounds = components['schemas']['Bounds'];
export type Topology = components['schemas']['Topology'];
export type Part = components['schemas']['Part'];
export type Unit = components['schemas']['Unit'];
export type Marks = components['schemas']['Marks'];
export type Warning = components['schemas']['Warning'];
export type Mesh = components['schemas']['Mesh'];
export type MeshPage = components['schemas']['MeshPage'];
export type MeshExport = components['schemas']['MeshExport'];
export type Hit = components['schemas']['Hit'];
export type RaycastRequest = components['schemas']['RaycastRequest'];
export type RayResult = components['schemas']['RayResult'];
export type RayResults = components['schemas']['RayResults'];
export type Edge = components['schemas']['Edge'];
export type Loop = components['schemas']['Loop'];
export type Boundary = components['schemas']['Boundary'];
export type SnapRequest = components['schemas']['SnapRequest'];
export type Snap = components['schemas']['Snap'];
export type SnapResult = components['schemas']['SnapResult'];
export type PanelInput = components['schemas']['PanelInput'];
export type BodyInput = components['schemas']['BodyInput'];
export type BodyChange = components['schemas']['BodyChange'];
export type OnBody = components['schemas']['OnBody'];
export type PanelChange = components['schemas']['PanelChange'];
export type Panel = components['schemas']['Panel'];
export type EdgeList = components['schemas']['EdgeList'];
export type SessionList = components['schemas']['SessionList'];
export type Place = components['schemas']['Place'];
export type SavedList = components['schemas']['SavedList'];
export type ListOfEdges = components['schemas']['ListOfEdges'];
export type ListBetween = components['schemas']['ListBetween'];
export type ListOfSide = components['schemas']['ListOfSide'];
export type ListOfLoop = components['schemas']['ListOfLoop'];
export type ListInput = components['schemas']['ListInput'];
export type SessionInput = components['schemas']['SessionInput'];
export type Session = components['schemas']['Session'];
export type NewSession = components['schemas']['NewSession'];
export type FullSession = components['schemas']['FullSession'];
export type Change = components['schemas']['Change'];
export type EditRequest = components['schemas']['EditRequest'];
export type ImportedPiece = components['schemas']['ImportedPiece'];
export type ImportResult = components['schemas']['ImportResult'];
export type SessionSummary = components['schemas']['SessionSummary'];
export type SessionPage = components['schemas']['SessionPage'];
export type PickRequest = components['schemas']['PickRequest'];
export type Cursor = components['schemas']['Cursor'];
export type GatherPick = components['schemas']['GatherPick'];
export type GatherPicks = components['schemas']['GatherPicks'];
export type GatherRequest = components['schemas']['GatherRequest'];
export type GatherOutcome = components['schemas']['GatherOutcome'];
export type GatherResult = components['schemas']['GatherResult'];
export type CompactGatherResult = components['schemas']['CompactGatherResult'];
export type Health = components['schemas']['Health'];
export type SeamSideInput = components['schemas']['SeamSideInput'];
export type Notch = components['schemas']['Notch'];
export type SeamNotches = components['schemas']['SeamNotches'];
export type SeamInput = components['schemas']['SeamInput'];
export type SessionSeam = components['schemas']['SessionSeam'];
export type Anchor = components['schemas']['Anchor'];
export type Stitch = components['schemas']['Stitch'];
export type Particle = components['schemas']['Particle'];
export type ParticlePair = components['schemas']['ParticlePair'];
export type SeamWarning = components['schemas']['SeamWarning'];
export type Seam = components['schemas']['Seam'];
export type FoldRequest = components['schemas']['FoldRequest'];
export type Folding = components['schemas']['Folding'];
export type PlacingCheck = components['schemas']['PlacingCheck'];
export type PlacingWarning = components['schemas']['PlacingWarning'];
export type FindSeamsRequest = components['schemas']['FindSeamsRequest'];
export type FoundSeam = components['schemas']['FoundSeam'];
export type FoundSeams = components['schemas']['FoundSeams'];
export type SewRequest = components['schemas']['SewRequest'];
export type SewMaps = components['schemas']['SewMaps'];
export type SewWarning = components['schemas']['SewWarning'];
export type SewResult = components['schemas']['SewResult'];
export type FabricProperties = components['schemas']['FabricProperties'];
export type Fabric = components['schemas']['Fabric'];
export type Pin = components['schemas']['Pin'];
export type DrapeRequest = components['schemas']['DrapeRequest'];
export type DrapeMaps = components['schemas']['DrapeMaps'];
export type DrapeReport = components['schemas']['DrapeReport'];
export type DrapeWarning = components['schemas']['DrapeWarning'];
export type DrapeResult = components['schemas']['DrapeResult'];
export type DrapeProgress = components['schemas']['DrapeProgress'];
export type DrapeLine = components['schemas']['DrapeLine'];
export type ProblemCode = components['schemas']['ProblemCode'];
export type Problem = components['schemas']['Problem'];
export type ResponseNotModified = components['responses']['NotModified'];
export type ResponseBadRequest = components['responses']['BadRequest'];
export type ResponseForbidden = components['responses']['Forbidden'];
export type ResponseNotFound = components['responses']['NotFound'];
export type ResponseConflict = components['responses']['Conflict'];
export type ResponseRevisionMismatch = components['responses']['RevisionMismatch'];
export type ResponseTooLarge = components['responses']['TooLarge'];
export type ResponseUnknownFormat = components['responses']['UnknownFormat'];
export type ResponseUnprocessable = components['responses']['Unprocessable'];
export type ResponseServerError = components['responses']['ServerError'];
export type ResponseUnauthorized = components['responses']['Unauthorized'];
export type ParameterRequestId = components['parameters']['RequestId'];
export type ParameterMeshId = components['parameters']['MeshId'];
export type ParameterSessionId = components['parameters']['SessionId'];
export type ParameterPanelName = components['parameters']['PanelName'];
export type ParameterListName = components['parameters']['ListName'];
export type ParameterSeamName = components['parameters']['SeamName'];
export type ParameterLimit = components['parameters']['Limit'];
export type ParameterAfter = components['parameters']['After'];
export type ParameterExpand = components['parameters']['Expand'];
export type ParameterExpandList = components['parameters']['ExpandList'];
export type ParameterView = components['parameters']['View'];
export type ParameterDryRun = components['parameters']['DryRun'];
export type ParameterGesture = components['parameters']['Gesture'];
export type ParameterIfMatch = components['parameters']['IfMatch'];
export type ParameterMeshIfMatch = components['parameters']['MeshIfMatch'];
export type ParameterCreateOnly = components['parameters']['CreateOnly'];
export type ParameterIfNoneMatch = components['parameters']['IfNoneMatch'];
export type HeaderRequestId = components['headers']['RequestId'];
export type HeaderETag = components['headers']['ETag'];
export type HeaderLocation = components['headers']['Location'];
export type HeaderContentETag = components['headers']['ContentETag'];
export type $defs = Record<string, never>;
export interface operations {
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is up. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "ok"
                     *     }
                     */
                    "application/json": components["schemas"]["Health"];
                };
            };
            403: components["responses"]["Forbidden"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getReadiness: {
        parameters: {
            query?: never;
            header?: {
                /** @description The id to log and to answer with, on any route. One that is not 1 to 64 letters, digits and `-_.:` is replaced. */
                "X-Request-Id"?: components["parameters"]["RequestId"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is ready. */
            200: {
                headers: {
                    "X-Request-Id": components["headers"]["RequestId"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "ok"
                     *     }
                     */
                    "application/json": components["schemas"]["Health"];
                };
            };
            403: components["responses"]["Forbidden"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Prometheus's text format, version 0.0.4. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example # TYPE selvage_sessions gauge
                     *     selvage_sessions 3
                     */
                    "text/plain": string;
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getOpenApi: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The OpenAPI document. */
            200: {
                headers: {
                    ETag: components["headers"]["ContentETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        openapi: string;
                        paths: Record<string, never>;
                    } & {
                        [key: string]: unknown;
                    };
                };
            };
            304: components["responses"]["NotModified"];
            403: components["responses"]["Forbidden"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    raycastPlane: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "ray": {
                 *         "origin": [
                 *           2,
                 *           0.75,
                 *           5
                 *         ],
                 *         "direction": [
                 *           0,
                 *           0,
                 *           -1
                 *         ]
                 *       },
                 *       "plane": {
                 *         "points": [
                 *           [
                 *             0,
                 *             0,
                 *             0
                 *           ],
                 *           [
                 *             4,
                 *             0,
                 *             0
                 *           ],
                 *           [
                 *             4,
                 *             3,
                 *             0
                 *           ]
                 *         ]
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["PlaneRaycastRequest"];
            };
        };
        responses: {
            /** @description Where the ray's line meets the plane, if it does. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "hit",
                     *       "distance": 5,
                     *       "point": [
                     *         2,
                     *         0.75,
                     *         0
                     *       ],
                     *       "normal": [
                     *         0,
                     *         0,
                     *         1
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["PlaneRaycast"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    projectOnSegment: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "point": [
                 *         1,
                 *         2,
                 *         0
                 *       ],
                 *       "segment": [
                 *         [
                 *           0,
                 *           0,
                 *           0
                 *         ],
                 *         [
                 *           4,
                 *           0,
                 *           0
                 *         ]
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["SegmentProjectionRequest"];
            };
        };
        responses: {
            /** @description The nearest point. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "point": [
                     *         1,
                     *         0,
                     *         0
                     *       ],
                     *       "t": 0.25,
                     *       "distance": 2,
                     *       "line_distance": 2,
                     *       "on_segment": false
                     *     }
                     */
                    "application/json": components["schemas"]["SegmentProjection"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    listMeshes: {
        parameters: {
            query?: {
                /** @description The most entries on a page. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                after?: components["parameters"]["After"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of records. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "meshes": [
                     *         {
                     *           "id": "70e7a59f0fc6d47e67f9d3d189b4707afa66cac1b8b9438237a57d1bce48db5a",
                     *           "format": "obj",
                     *           "created_at": "2026-01-15T09:30:00.000Z",
                     *           "kept": true,
                     *           "weld": "exact",
                     *           "vertex_count": 4,
                     *           "triangle_count": 2,
                     *           "has_uv": false,
                     *           "bounds": {
                     *             "min": [
                     *               0,
                     *               0,
                     *               0
                     *             ],
                     *             "max": [
                     *               4,
                     *               3,
                     *               0
                     *             ]
                     *           },
                     *           "area": 12,
                     *           "topology": {
                     *             "vertices": 4,
                     *             "edges": 5,
                     *             "triangles": 2,
                     *             "components": 1,
                     *             "euler": 1,
                     *             "boundary_edges": 4,
                     *             "boundary_loops": 1,
                     *             "non_manifold_edges": 0,
                     *             "inconsistent_edges": 0,
                     *             "degenerate_triangles": 0,
                     *             "duplicate_triangles": 0
                     *           },
                     *           "parts": [
                     *             {
                     *               "name": "front",
                     *               "first_triangle": 0,
                     *               "triangle_count": 2
                     *             }
                     *           ],
                     *           "warnings": []
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["MeshPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    uploadMesh: {
        parameters: {
            query?: {
                /** @description Which vertices are one for topology: those at equal positions, none, or those within a distance. Default: `exact`. */
                weld?: ("exact" | "none") | number;
                /** @description Read the file as this format, whatever its content shows. */
                format?: "obj" | "json" | "stl" | "ply" | "off" | "gltf" | "glb";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": Blob;
                /**
                 * @example v 0 0 0
                 *     v 4 0 0
                 *     v 4 3 0
                 *     v 0 3 0
                 *     g front
                 *     f 1 2 3
                 *     f 1 3 4
                 */
                "model/obj": string;
                /**
                 * @example {
                 *       "vertices": [
                 *         [
                 *           0,
                 *           0,
                 *           0
                 *         ],
                 *         [
                 *           4,
                 *           0,
                 *           0
                 *         ],
                 *         [
                 *           4,
                 *           3,
                 *           0
                 *         ],
                 *         [
                 *           0,
                 *           3,
                 *           0
                 *         ]
                 *       ],
                 *       "triangles": [
                 *         [
                 *           0,
                 *           1,
                 *           2
                 *         ],
                 *         [
                 *           0,
                 *           2,
                 *           3
                 *         ]
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["MeshFile"];
                "multipart/form-data": {
                    /**
                     * Format: binary
                     * @description The file. The field may have any name.
                     */
                    file?: Blob;
                };
            };
        };
        responses: {
            /** @description The mesh was known. */
            200: {
                headers: {
                    Location: components["headers"]["Location"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Mesh"];
                };
            };
            /** @description The mesh is new. */
            201: {
                headers: {
                    Location: components["headers"]["Location"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Mesh"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            413: components["responses"]["TooLarge"];
            415: components["responses"]["UnknownFormat"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getMesh: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The record. */
            200: {
                headers: {
                    ETag: components["headers"]["ContentETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Mesh"];
                };
            };
            304: components["responses"]["NotModified"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    deleteMesh: {
        parameters: {
            query?: never;
            header?: {
                /** @description Act only if the mesh's record has this `ETag`. */
                "If-Match"?: components["parameters"]["MeshIfMatch"];
            };
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            412: components["responses"]["RevisionMismatch"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    hasMesh: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is stored. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A key or token is needed. */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description It is not. */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
        };
    };
    keepMesh: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The record. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Mesh"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    exportMesh: {
        parameters: {
            query?: {
                /** @description The format to write. */
                format?: "json" | "obj" | "ply" | "stl" | "glb";
                /** @description Adds a unit normal to each vertex, smooth across UV seams and parts. STL keeps its facets' normals. */
                normals?: boolean;
                /** @description Multiplies the positions. 0.01 turns centimetres into the metres that glTF assumes. */
                scale?: number;
                /** @description `false` writes one object in place of one for each part. PLY and STL always have one. */
                parts?: boolean;
                /** @description `single` writes a PLY in 32-bit floats, which three.js can draw. JSON and OBJ are exact with either value. STL and GLB are always single, and refuse `double`. */
                precision?: "single" | "double";
            };
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The mesh. */
            200: {
                headers: {
                    ETag: components["headers"]["ContentETag"];
                    [name: string]: unknown;
                };
                content: {
                    "model/obj": string;
                    "application/octet-stream": Blob;
                    "model/stl": Blob;
                    "model/gltf-binary": Blob;
                    /**
                     * @example {
                     *       "vertices": [
                     *         [
                     *           0,
                     *           0,
                     *           0
                     *         ],
                     *         [
                     *           4,
                     *           0,
                     *           0
                     *         ],
                     *         [
                     *           4,
                     *           3,
                     *           0
                     *         ],
                     *         [
                     *           0,
                     *           3,
                     *           0
                     *         ]
                     *       ],
                     *       "triangles": [
                     *         [
                     *           0,
                     *           1,
                     *           2
                     *         ],
                     *         [
                     *           0,
                     *           2,
                     *           3
                     *         ]
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["MeshExport"];
                };
            };
            304: components["responses"]["NotModified"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    raycastMesh: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RaycastRequest"];
            };
        };
        responses: {
            /** @description A result for `ray`, or results for `rays`. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RayResult"] | components["schemas"]["RayResults"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    raycastMeshBatch: {
        parameters: {
            query?: {
                /** @description Which faces count. */
                side?: components["schemas"]["Side"];
                /** @description The least distance of a hit, inclusive. */
                near?: number;
                /** @description The greatest distance of a hit, inclusive. */
                far?: number;
            };
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": Blob;
            };
        };
        responses: {
            /** @description A result for each ray, in order. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": Blob;
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getBoundary: {
        parameters: {
            query?: {
                /** @description A turn of more than this many degrees is a corner. Without this and `corner_span`, a mesh with `marks` has its marked corners. */
                corner_angle?: number;
                /** @description A turn is measured between the chords to the points this far along the loop either way, and only the sharpest within a span is a corner. With 0, it is measured between neighbouring edges. */
                corner_span?: number;
            };
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The loops; none for a closed mesh. */
            200: {
                headers: {
                    ETag: components["headers"]["ContentETag"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "edge_count": 4,
                     *       "length": 14,
                     *       "loops": [
                     *         {
                     *           "closed": true,
                     *           "length": 14,
                     *           "corners": [
                     *             0,
                     *             1,
                     *             2,
                     *             3
                     *           ],
                     *           "edges": [
                     *             {
                     *               "id": 0,
                     *               "v1": 0,
                     *               "v2": 1,
                     *               "triangle": 0
                     *             },
                     *             {
                     *               "id": 1,
                     *               "v1": 1,
                     *               "v2": 2,
                     *               "triangle": 0
                     *             },
                     *             {
                     *               "id": 2,
                     *               "v1": 2,
                     *               "v2": 3,
                     *               "triangle": 1
                     *             },
                     *             {
                     *               "id": 3,
                     *               "v1": 3,
                     *               "v2": 0,
                     *               "triangle": 1
                     *             }
                     *           ],
                     *           "points": [
                     *             [
                     *               0,
                     *               0,
                     *               0
                     *             ],
                     *             [
                     *               4,
                     *               0,
                     *               0
                     *             ],
                     *             [
                     *               4,
                     *               3,
                     *               0
                     *             ],
                     *             [
                     *               0,
                     *               3,
                     *               0
                     *             ],
                     *             [
                     *               0,
                     *               0,
                     *               0
                     *             ]
                     *           ]
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["Boundary"];
                };
            };
            304: components["responses"]["NotModified"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    snapToBoundary: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The mesh. */
                id: components["parameters"]["MeshId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "ray": {
                 *         "origin": [
                 *           2,
                 *           0.75,
                 *           5
                 *         ],
                 *         "direction": [
                 *           0,
                 *           0,
                 *           -1
                 *         ]
                 *       },
                 *       "max_distance": 1
                 *     }
                 */
                "application/json": components["schemas"]["SnapRequest"];
            };
        };
        responses: {
            /** @description `snap` is null beyond the limits, and on a closed mesh. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "hit": {
                     *         "point": [
                     *           2,
                     *           0.75,
                     *           0
                     *         ],
                     *         "distance": 5,
                     *         "triangle": 0,
                     *         "vertices": [
                     *           0,
                     *           1,
                     *           2
                     *         ],
                     *         "barycentric": [
                     *           0.5,
                     *           0.25,
                     *           0.25
                     *         ],
                     *         "normal": [
                     *           0,
                     *           0,
                     *           1
                     *         ],
                     *         "front_face": true,
                     *         "uv": null
                     *       },
                     *       "snap": {
                     *         "point": [
                     *           2,
                     *           0,
                     *           0
                     *         ],
                     *         "distance": 0.75,
                     *         "loop": 0,
                     *         "edge": {
                     *           "id": 0,
                     *           "v1": 0,
                     *           "v2": 1,
                     *           "triangle": 0
                     *         },
                     *         "t": 0.5
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["SnapResult"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    listSessions: {
        parameters: {
            query?: {
                /** @description Only the sessions that hold this mesh. */
                mesh?: components["schemas"]["MeshId"];
                /** @description The most entries on a page. */
                limit?: components["parameters"]["Limit"];
                /** @description The `next` of the page before. */
                after?: components["parameters"]["After"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of sessions. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "sessions": [
                     *         {
                     *           "id": "5f0c1b7e9a2d4c6e8b3a7d1f0e9c2b4a",
                     *           "revision": 2,
                     *           "expires_at": "2030-01-31T12:00:00Z"
                     *         }
                     *       ],
                     *       "next": null
                     *     }
                     */
                    "application/json": components["schemas"]["SessionPage"];
                };
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    createSession: {
        parameters: {
            query?: {
                /** @description `lists` gives each list its `edges` and `points`. `all` makes the answer a `FullSession`. */
                expand?: components["parameters"]["Expand"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["SessionInput"];
            };
        };
        responses: {
            /** @description The new session. */
            201: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    Location: components["headers"]["Location"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "5f0c1b7e9a2d4c6e8b3a7d1f0e9c2b4a",
                     *       "revision": 1,
                     *       "expires_at": "2030-01-31T12:00:00Z",
                     *       "unit": null,
                     *       "panels": {
                     *         "main": {
                     *           "mesh": "70e7a59f0fc6d47e67f9d3d189b4707afa66cac1b8b9438237a57d1bce48db5a",
                     *           "transform": [
                     *             1,
                     *             0,
                     *             0,
                     *             0,
                     *             0,
                     *             1,
                     *             0,
                     *             0,
                     *             0,
                     *             0,
                     *             1,
                     *             0,
                     *             0,
                     *             0,
                     *             0,
                     *             1
                     *           ]
                     *         }
                     *       },
                     *       "lists": {},
                     *       "seams": {},
                     *       "token": "c2a94e0b7d6f4183a5e09b1c3d7f2e68"
                     *     }
                     */
                    "application/json": components["schemas"]["NewSession"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getSession: {
        parameters: {
            query?: {
                /** @description `lists` gives each list its `edges` and `points`. `all` makes the answer a `FullSession`. */
                expand?: components["parameters"]["Expand"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The session. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"] | components["schemas"]["FullSession"];
                };
            };
            304: components["responses"]["NotModified"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    deleteSession: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            412: components["responses"]["RevisionMismatch"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getPanel: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The panel, percent-encoded.
                 * @example front
                 */
                name: components["parameters"]["PanelName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The panel. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "mesh": "70e7a59f0fc6d47e67f9d3d189b4707afa66cac1b8b9438237a57d1bce48db5a",
                     *       "transform": [
                     *         1,
                     *         0,
                     *         0,
                     *         0,
                     *         0,
                     *         1,
                     *         0,
                     *         0,
                     *         0,
                     *         0,
                     *         1,
                     *         0,
                     *         0,
                     *         0,
                     *         0,
                     *         1
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["Panel"];
                };
            };
            304: components["responses"]["NotModified"];
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    putPanel: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
            };
            header?: {
                /** @description With `*`, act only if the item does not exist yet. */
                "If-None-Match"?: components["parameters"]["CreateOnly"];
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The panel, percent-encoded.
                 * @example front
                 */
                name: components["parameters"]["PanelName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "mesh": "70e7a59f0fc6d47e67f9d3d189b4707afa66cac1b8b9438237a57d1bce48db5a",
                 *       "transform": {
                 *         "position": [
                 *           5,
                 *           0,
                 *           0
                 *         ]
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["PanelChange"];
            };
        };
        responses: {
            /** @description The panel. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "mesh": "70e7a59f0fc6d47e67f9d3d189b4707afa66cac1b8b9438237a57d1bce48db5a",
                     *       "transform": [
                     *         1,
                     *         0,
                     *         0,
                     *         0,
                     *         0,
                     *         1,
                     *         0,
                     *         0,
                     *         0,
                     *         0,
                     *         1,
                     *         0,
                     *         5,
                     *         0,
                     *         0,
                     *         1
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["Panel"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    deletePanel: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The panel, percent-encoded.
                 * @example front
                 */
                name: components["parameters"]["PanelName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    pick: {
        parameters: {
            query?: {
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "ray": {
                 *         "origin": [
                 *           2,
                 *           0.75,
                 *           5
                 *         ],
                 *         "direction": [
                 *           0,
                 *           0,
                 *           -1
                 *         ]
                 *       },
                 *       "max_distance": 1
                 *     }
                 */
                "application/json": components["schemas"]["PickRequest"];
            };
        };
        responses: {
            /** @description The cursor. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "panel": "main",
                     *       "hit": {
                     *         "point": [
                     *           2,
                     *           0.75,
                     *           0
                     *         ],
                     *         "distance": 5,
                     *         "triangle": 0,
                     *         "vertices": [
                     *           0,
                     *           1,
                     *           2
                     *         ],
                     *         "barycentric": [
                     *           0.5,
                     *           0.25,
                     *           0.25
                     *         ],
                     *         "normal": [
                     *           0,
                     *           0,
                     *           1
                     *         ],
                     *         "front_face": true,
                     *         "uv": null
                     *       },
                     *       "snap": {
                     *         "point": [
                     *           2,
                     *           0,
                     *           0
                     *         ],
                     *         "distance": 0.75,
                     *         "loop": 0,
                     *         "edge": {
                     *           "id": 0,
                     *           "v1": 0,
                     *           "v2": 1,
                     *           "triangle": 0
                     *         },
                     *         "t": 0.5
                     *       },
                     *       "point": [
                     *         2,
                     *         0,
                     *         0
                     *       ],
                     *       "on_boundary": true
                     *     }
                     */
                    "application/json": components["schemas"]["Cursor"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    importFile: {
        parameters: {
            query?: {
                /** @description Read the file as this format, whatever its content shows. */
                format?: "dxf" | "svg" | "garmentcode" | "obj" | "json" | "stl" | "ply" | "off" | "gltf" | "glb";
                /** @description The unit of the file's numbers, which are converted to the session's. Default: the unit that a pattern states. A mesh is taken as it is. */
                unit?: components["schemas"]["Unit"];
                /** @description The size to read from a graded nest. Default: the sample size. */
                size?: string;
                /** @description The edge length to mesh a pattern at, in the session's unit. Default: 2 cm. */
                spacing?: number;
                /** @description Which line of a piece is its outline. A piece without a sew line has its cut line. */
                outline?: "sew" | "cut";
                /** @description Gives panels of the same names their new meshes, and carries their lists. Otherwise a name that is taken gets a number. */
                replace?: boolean;
                /** @description Whether the meshes stay stored when no session needs them. */
                keep?: boolean;
                /** @description `lists` gives each list its `edges` and `points`. `all` makes the answer a `FullSession`. */
                expand?: components["parameters"]["Expand"];
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": Blob;
                /** @example <svg xmlns="http://www.w3.org/2000/svg" width="40cm" height="30cm" viewBox="0 0 40 30"><rect id="pocket" width="12" height="14"/></svg> */
                "image/svg+xml": string;
                "multipart/form-data": {
                    /**
                     * Format: binary
                     * @description The file. The field may have any name.
                     */
                    file?: Blob;
                };
            };
        };
        responses: {
            /** @description The pieces, and the session with their panels. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportResult"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            415: components["responses"]["UnknownFormat"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    undo: {
        parameters: {
            query?: {
                /** @description `lists` gives each list its `edges` and `points`. `all` makes the answer a `FullSession`. */
                expand?: components["parameters"]["Expand"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The session. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"] | components["schemas"]["FullSession"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    redo: {
        parameters: {
            query?: {
                /** @description `lists` gives each list its `edges` and `points`. `all` makes the answer a `FullSession`. */
                expand?: components["parameters"]["Expand"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The session. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"] | components["schemas"]["FullSession"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    edit: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
                /** @description `lists` gives each list its `edges` and `points`. `all` makes the answer a `FullSession`. */
                expand?: components["parameters"]["Expand"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EditRequest"];
            };
        };
        responses: {
            /** @description The session. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"] | components["schemas"]["FullSession"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getList: {
        parameters: {
            query?: {
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The list, percent-encoded.
                 * @example hem
                 */
                name: components["parameters"]["ListName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The list. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EdgeList"];
                };
            };
            304: components["responses"]["NotModified"];
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    putList: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
                /** @description `none` leaves the list's `edges` and `points` out of the answer. Default: `lists`. */
                expand?: components["parameters"]["ExpandList"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
                /** @description `true` answers with the list, and leaves the session as it is. */
                dry_run?: components["parameters"]["DryRun"];
            };
            header?: {
                /** @description With `*`, act only if the item does not exist yet. */
                "If-None-Match"?: components["parameters"]["CreateOnly"];
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The list, percent-encoded.
                 * @example hem
                 */
                name: components["parameters"]["ListName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListInput"];
            };
        };
        responses: {
            /** @description The list. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EdgeList"] | components["schemas"]["SessionList"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    deleteList: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The list, percent-encoded.
                 * @example hem
                 */
                name: components["parameters"]["ListName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    gather: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
                /** @description `none` leaves the list's `edges` and `points` out of the answer. Default: `lists`. */
                expand?: components["parameters"]["ExpandList"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The list, percent-encoded.
                 * @example hem
                 */
                name: components["parameters"]["ListName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GatherRequest"];
            };
        };
        responses: {
            /** @description What came of it, also when nothing was added. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "added": true,
                     *       "outcome": "started",
                     *       "cursor": {
                     *         "panel": "main",
                     *         "hit": {
                     *           "point": [
                     *             2,
                     *             0.75,
                     *             0
                     *           ],
                     *           "distance": 5,
                     *           "triangle": 0,
                     *           "vertices": [
                     *             0,
                     *             1,
                     *             2
                     *           ],
                     *           "barycentric": [
                     *             0.5,
                     *             0.25,
                     *             0.25
                     *           ],
                     *           "normal": [
                     *             0,
                     *             0,
                     *             1
                     *           ],
                     *           "front_face": true,
                     *           "uv": null
                     *         },
                     *         "snap": {
                     *           "point": [
                     *             2,
                     *             0,
                     *             0
                     *           ],
                     *           "distance": 0.75,
                     *           "loop": 0,
                     *           "edge": {
                     *             "id": 0,
                     *             "v1": 0,
                     *             "v2": 1,
                     *             "triangle": 0
                     *           },
                     *           "t": 0.5
                     *         },
                     *         "point": [
                     *           2,
                     *           0,
                     *           0
                     *         ],
                     *         "on_boundary": true
                     *       },
                     *       "list": {
                     *         "panel": "main",
                     *         "loop": 0,
                     *         "first_edge": 0,
                     *         "count": 1,
                     *         "reversed": false,
                     *         "start_t": 0,
                     *         "end_t": 1,
                     *         "closed": false,
                     *         "length": 4,
                     *         "edges": [
                     *           {
                     *             "id": 0,
                     *             "v1": 0,
                     *             "v2": 1,
                     *             "triangle": 0
                     *           }
                     *         ],
                     *         "points": [
                     *           [
                     *             0,
                     *             0,
                     *             0
                     *           ],
                     *           [
                     *             4,
                     *             0,
                     *             0
                     *           ]
                     *         ]
                     *       },
                     *       "revision": 2
                     *     }
                     */
                    "application/json": components["schemas"]["GatherResult"] | components["schemas"]["CompactGatherResult"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    reverseList: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The list, percent-encoded.
                 * @example hem
                 */
                name: components["parameters"]["ListName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The list. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "panel": "main",
                     *       "loop": 0,
                     *       "first_edge": 0,
                     *       "count": 1,
                     *       "reversed": true,
                     *       "start_t": 0,
                     *       "end_t": 1,
                     *       "closed": false,
                     *       "length": 4,
                     *       "edges": [
                     *         {
                     *           "id": 0,
                     *           "v1": 1,
                     *           "v2": 0,
                     *           "triangle": 0
                     *         }
                     *       ],
                     *       "points": [
                     *         [
                     *           4,
                     *           0,
                     *           0
                     *         ],
                     *         [
                     *           0,
                     *           0,
                     *           0
                     *         ]
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["EdgeList"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getSeam: {
        parameters: {
            query?: {
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The seam, percent-encoded.
                 * @example side
                 */
                name: components["parameters"]["SeamName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The seam. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Seam"];
                };
            };
            304: components["responses"]["NotModified"];
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    putSeam: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /** @description With `*`, act only if the item does not exist yet. */
                "If-None-Match"?: components["parameters"]["CreateOnly"];
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The seam, percent-encoded.
                 * @example side
                 */
                name: components["parameters"]["SeamName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SeamInput"];
            };
        };
        responses: {
            /** @description The seam. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Seam"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    deleteSeam: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
                /**
                 * @description The seam, percent-encoded.
                 * @example side
                 */
                name: components["parameters"]["SeamName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    findSeams: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["FindSeamsRequest"];
            };
        };
        responses: {
            /** @description The seams, which overlap neither each other nor the session's. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FoundSeams"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    fold: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["FoldRequest"];
            };
        };
        responses: {
            /** @description Every panel, as it is once folded. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Folding"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    checkPlacing: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description What is wrong with the places. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "warnings": []
                     *     }
                     */
                    "application/json": components["schemas"]["PlacingCheck"];
                };
            };
            304: components["responses"]["NotModified"];
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getBody: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The body. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "mesh": "70e7a59f0fc6d47e67f9d3d189b4707afa66cac1b8b9438237a57d1bce48db5a",
                     *       "transform": [
                     *         1,
                     *         0,
                     *         0,
                     *         0,
                     *         0,
                     *         1,
                     *         0,
                     *         0,
                     *         0,
                     *         0,
                     *         1,
                     *         0,
                     *         0,
                     *         0,
                     *         0,
                     *         1
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["Panel"];
                };
            };
            304: components["responses"]["NotModified"];
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    putBody: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
            };
            header?: {
                /** @description With `*`, act only if the item does not exist yet. */
                "If-None-Match"?: components["parameters"]["CreateOnly"];
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "mesh": "70e7a59f0fc6d47e67f9d3d189b4707afa66cac1b8b9438237a57d1bce48db5a",
                 *       "transform": {
                 *         "position": [
                 *           5,
                 *           0,
                 *           0
                 *         ]
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["BodyChange"];
            };
        };
        responses: {
            /** @description The body. */
            200: {
                headers: {
                    ETag: components["headers"]["ETag"];
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "mesh": "70e7a59f0fc6d47e67f9d3d189b4707afa66cac1b8b9438237a57d1bce48db5a",
                     *       "transform": [
                     *         1,
                     *         0,
                     *         0,
                     *         0,
                     *         0,
                     *         1,
                     *         0,
                     *         0,
                     *         0,
                     *         0,
                     *         1,
                     *         0,
                     *         5,
                     *         0,
                     *         0,
                     *         1
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["Panel"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    deleteBody: {
        parameters: {
            query?: {
                /**
                 * @description Consecutive changes with the same string are one undo step.
                 * @example drag-17
                 */
                gesture?: components["parameters"]["Gesture"];
            };
            header?: {
                /**
                 * @description Act only if the session is at this revision, in quotes. With `*`, a PUT acts only if the item exists.
                 * @example "2"
                 */
                "If-Match"?: components["parameters"]["IfMatch"];
            };
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            412: components["responses"]["RevisionMismatch"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    drape: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["DrapeRequest"];
            };
        };
        responses: {
            /** @description The mesh was known, or the answer is streamed. `Location` is sent unless lines of progress come first. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DrapeResult"];
                    "application/x-ndjson": components["schemas"]["DrapeLine"];
                };
            };
            /** @description The mesh is new. */
            201: {
                headers: {
                    Location: components["headers"]["Location"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DrapeResult"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    sew: {
        parameters: {
            query?: {
                /** @description `table` sees each panel where it lies on the table, in place of at its `transform`. */
                view?: components["parameters"]["View"];
            };
            header?: never;
            path: {
                /** @description The session. */
                id: components["parameters"]["SessionId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["SewRequest"];
            };
        };
        responses: {
            /** @description The mesh was known. */
            200: {
                headers: {
                    Location: components["headers"]["Location"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SewResult"];
                };
            };
            /** @description The mesh is new. */
            201: {
                headers: {
                    Location: components["headers"]["Location"];
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SewResult"];
                };
            };
            400: components["responses"]["BadRequest"];
            401: components["responses"]["Unauthorized"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            409: components["responses"]["Conflict"];
            413: components["responses"]["TooLarge"];
            422: components["responses"]["Unprocessable"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getWorkbench: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The page. */
            200: {
                headers: {
                    ETag: components["headers"]["ContentETag"];
                    [name: string]: unknown;
                };
                content: {
                    "text/html": string;
                };
            };
            304: components["responses"]["NotModified"];
            403: components["responses"]["Forbidden"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getDocs: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The page. */
            200: {
                headers: {
                    ETag: components["headers"]["ContentETag"];
                    [name: string]: unknown;
                };
                content: {
                    "text/html": string;
                };
            };
            304: components["responses"]["NotModified"];
            403: components["responses"]["Forbidden"];
            "5XX": components["responses"]["ServerError"];
        };
    };
    getAsset: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` of a copy that the client holds. */
                "If-None-Match"?: components["parameters"]["IfNoneMatch"];
            };
            path: {
                /** @example licenses.txt */
                file: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The file. */
            200: {
                headers: {
                    ETag: components["headers"]["ContentETag"];
                    [name: string]: unknown;
                };
                content: {
                    "text/javascript": string;
                    "text/css": string;
                    "text/plain": string;
                    "application/wasm": unknown;
                    "image/svg+xml": string;
                };
            };
            304: components["responses"]["NotModified"];
            403: components["responses"]["Forbidden"];
            404: components["responses"]["NotFound"];
            "5XX": components["responses"]["ServerError"];
        };
    };
}
