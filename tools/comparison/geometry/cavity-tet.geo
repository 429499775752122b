// The unit cube in Delaunay tetrahedra whose edges are about 1/n long, with its lid at y = 1.
DefineConstant[ n = 28 ];
Mesh.Algorithm = 6;
Mesh.Algorithm3D = 1;
Mesh.MeshSizeMin = 1 / n;
Mesh.MeshSizeMax = 1 / n;

Point(1) = {0, 0, 0};
alongX[] = Extrude {1, 0, 0} { Point{1}; };
floor[] = Extrude {0, 0, 1} { Curve{alongX[1]}; };
box[] = Extrude {0, 1, 0} { Surface{floor[1]}; };

Physical Surface("lid") = {box[0]};
Physical Surface("walls") = {floor[1], box[{2:5}]};
Physical Volume("fluid") = {box[1]};
