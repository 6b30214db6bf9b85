"""Facts about Italian and the ISDT tagset. Nothing here knows Thinc or `Doc`."""
