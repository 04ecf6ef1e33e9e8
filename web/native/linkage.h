/* Declares the functions that cross between C and JavaScript. */
#ifndef TW_WEB_LINKAGE_H
#define TW_WEB_LINKAGE_H

#define EXPORT(type, name) __attribute__((export_name(#name))) type name
#define IMPORT(type, name) __attribute__((import_module("host"), import_name(#name))) type name

#endif
