/* The stored form of a drape's record. */
#ifndef SERVER_DRAPE_ENCODING_H
#define SERVER_DRAPE_ENCODING_H

#include "model/drape_record.h"
#include "store/encoding/row.h"

void drape_record_encode(const drape_record *record, buffer *row);

/* Into an empty record. Free it afterwards, whatever the outcome. */
void drape_record_decode(row_reader *reader, drape_record *record);

#endif
