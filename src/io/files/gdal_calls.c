#include "gdal_calls.h"

#include <dlfcn.h>

tw_status tw_gdal_begin(tw_gdal *gdal, tw_error *error) {
    /* The second name finds a library that has moved since the build. It is never closed: GDAL
     * cannot be unloaded safely, and the next dlopen is then quick. */
    void *library = dlopen(TW_GDAL_PATH, RTLD_LAZY | RTLD_LOCAL);
    library = library ? library : dlopen(TW_GDAL_NAME, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return tw_fail(error, TW_ERROR_UNSUPPORTED,
                       "this needs GDAL; install it (on Debian: apt-get install libgdal-dev): %s",
                       dlerror());
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define ENTRY(name) {#name, offsetof(tw_gdal, name)},
        TW_GDAL_FUNCTIONS(ENTRY)
#undef ENTRY
    };
    for (size_t i = 0; i < TW_COUNT_OF(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function)
            return tw_fail(error, TW_ERROR_UNSUPPORTED, "this GDAL lacks %s; install 3.6 or later",
                           functions[i].name);
        memcpy((char *)gdal + functions[i].offset, &function, sizeof function);
    }
    gdal->CPLPushErrorHandler(gdal->CPLQuietErrorHandler);
    gdal->GDALRegister_GTiff();
    gdal->GDALRegister_AAIGrid();
    gdal->GDALRegister_SRTMHGT();
    gdal->OSRSetPROJEnableNetwork(false);
    gdal->CPLErrorReset();
    return TW_OK;
}

void tw_gdal_end(const tw_gdal *gdal) {
    gdal->CPLPopErrorHandler();
}

tw_status tw_gdal_fail(const tw_gdal *gdal, tw_status status, const char *lead, tw_error *error) {
    const char *cause = gdal->CPLGetLastErrorMsg();
    return tw_fail(error, status, "%s%s%.*s", lead, *cause ? ": " : "", (int)strcspn(cause, "\n"),
                   cause);
}

tw_status tw_gdal_local_path(const char *path, char local[TW_GDAL_PATH_SIZE], tw_error *error) {
    int size = snprintf(local, TW_GDAL_PATH_SIZE, "%s%s", *path == '/' ? "/." : "./", path);
    return size < TW_GDAL_PATH_SIZE ? TW_OK : tw_fail(error, TW_ERROR_FILE, "the path is too long");
}

OGRSpatialReferenceH tw_gdal_system(const tw_gdal *gdal, const char *definition) {
    OGRSpatialReferenceH system = gdal->OSRNewSpatialReference(NULL);
    if (gdal->OSRSetFromUserInput(system, definition) != OGRERR_NONE) {
        gdal->OSRRelease(system);
        return NULL;
    }
    gdal->OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}
